dist_man_MANS = docs/botdigest.1 docs/botdigest.conf.5

nobase_dist_doc_DATA = \
	CHANGELOG.md \
	README.md \
	docs/alerts.md \
	docs/architecture.md \
	docs/archive.md \
	docs/buildbot.md \
	docs/causes.md \
	docs/contributing.md \
	docs/delivery.md \
	docs/developers.md \
	docs/digest.png \
	docs/figures.md \
	docs/formats.md \
	docs/limits.md \
	docs/notes.md \
	docs/operating.md \
	docs/site.png \
	docs/sources.md \
	docs/subscriptions.md \
	docs/templates.md \
	docs/verdicts.md
