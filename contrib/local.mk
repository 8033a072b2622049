EXTRA_DIST += \
	contrib/botdigest.bash \
	contrib/botdigest.service \
	contrib/botdigest.timer \
	contrib/build-deb \
	contrib/debian \
	contrib/crontab \
	contrib/demo.mbox \
	contrib/quickstart
