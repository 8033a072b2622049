EXTRA_DIST += \
	contrib/botdigest.bash \
	contrib/botdigest.service \
	contrib/botdigest.timer \
	contrib/crontab \
	contrib/demo.mbox \
	contrib/quickstart
