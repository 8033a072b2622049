EXTRA_DIST += tools/make-list-mail
