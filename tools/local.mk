EXTRA_DIST += tools/bench tools/make-list-mail

bench: botdigest$(EXEEXT)
	$(srcdir)/contrib/quickstart install dovecot-imapd isync mhonarc openssl python3-aiosmtpd time
	$(PYTHON) $(srcdir)/tools/bench ./botdigest$(EXEEXT) bench-data $(PARTS)

.PHONY: bench
