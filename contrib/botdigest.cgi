#!/bin/sh
# Starts the subscription pages for a web server. A server may pass the words of a query as
# arguments (RFC 3875, 4.4); a visitor could then choose options, so none is passed on.
umask 007
exec "${BOTDIGEST:-botdigest}" -c "${BOTDIGEST_CONFIG:-/etc/botdigest/botdigest.conf}" cgi
