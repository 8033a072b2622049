<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
<id>{{id}}</id>
<title>{{site_name}}: {{heading}}</title>
<updated>{{updated}}</updated>
<author><name>{{site_name}}</name></author>
<generator>botdigest</generator>
<link rel="self" type="application/atom+xml" href="{{self}}"/>
<link rel="alternate" type="text/html" href="{{link}}"/>
{{#items}}
<entry>
<id>{{id}}</id>
<title>[{{verdict}}] {{label}}: {{cause}}</title>
<link rel="alternate" type="text/html" href="{{link}}"/>
<published>{{published}}</published>
<updated>{{updated}}</updated>
{{#author}}
<author><name>{{author}}</name></author>
{{/author}}
<category term="{{verdict}}"/>
<summary>{{#title}}{{title}}: {{/title}}failed on {{builder_names}}. {{reason}}{{#outcome}} {{outcome}}{{/outcome}}{{#note_words}} {{note_words}}.{{/note_words}}</summary>
</entry>
{{/items}}
</feed>
