    "ALTER TABLE recipients ADD COLUMN generation INTEGER NOT NULL DEFAULT 0;"
    "ALTER TABLE replies ADD COLUMN content TEXT;"
