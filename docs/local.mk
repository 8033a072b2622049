dist_man_MANS = docs/botdigest.1 docs/botdigest.conf.5
