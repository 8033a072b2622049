dist_pkgdata_SCRIPTS = contrib/botdigest.cgi

EXTRA_DIST += \
	contrib/botdigest.bash \
	contrib/botdigest.service \
	contrib/botdigest.timer \
	contrib/build-deb \
	contrib/debian \
	contrib/crontab \
	contrib/demo.conf \
	contrib/demo.mbox \
	contrib/lighttpd.conf \
	contrib/quickstart
