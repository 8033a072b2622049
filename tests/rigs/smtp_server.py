"""An SMTP server on loopback that keeps what it gets, and goes wrong where a test says."""
import asyncio
import base64
import email
import email.policy
import functools
import hmac
import logging
import threading


from aiosmtpd.smtp import MISSING, SMTP, AuthResult

CUT, STALL = "cut", "stall"
logging.getLogger("mail.log").setLevel(logging.CRITICAL)


class Delivery:
    def __init__(self, sender, recipients, raw):
        self.sender, self.recipients, self.raw = sender, list(recipients), raw

    @functools.cached_property
    def message(self):
        return email.message_from_bytes(self.raw, policy=email.policy.default)

    def __getitem__(self, header):
        return self.message[header]

    def part(self, subtype):
        part = self.message.get_body((subtype,))
        return part and part.get_content().replace("\r\n", "\n")

    @property
    def text(self):
        return self.part("plain")

    @property
    def html(self):
        return self.part("html")

    @property
    def words(self):
        """The text without its line breaks."""
        return " ".join(self.text.split())


class SmtpServer:
    """`fault(stage, address)` is asked at EHLO, MAIL, RCPT and DATA, and at DONE once the mail is
    kept. It returns None, an answer, CUT or STALL. `tls` is "starttls" or "implicit".
    Of the `mechanisms` that it offers, those in `broken` refuse every login."""

    def __init__(self, certificate=None, tls=None, password=None,
                 mechanisms=("LOGIN", "PLAIN", "XOAUTH2"), broken=()):
        self.mechanisms, self.broken, self.tried = mechanisms, broken, []
        self.context = certificate and certificate.server_context()
        self.tls, self.password = tls, password
        self.deliveries, self.logins, self.greetings = [], [], []
        self.connections = 0
        self.fault = lambda stage, address: None

    def __enter__(self):
        self.loop = asyncio.new_event_loop()
        self.server = self.loop.run_until_complete(self.loop.create_server(
            self._connect, "127.0.0.1", 0, ssl=self.context if self.tls == "implicit" else None))
        self.loop.set_exception_handler(lambda loop, context: None)
        self.port = self.server.sockets[0].getsockname()[1]
        self.url = f"{'smtps' if self.tls == 'implicit' else 'smtp'}://127.0.0.1:{self.port}"
        self.thread = threading.Thread(target=self.loop.run_forever, daemon=True)
        self.thread.start()
        return self

    def __exit__(self, *_):
        asyncio.run_coroutine_threadsafe(self._stop(), self.loop).result()
        self.loop.call_soon_threadsafe(self.loop.stop)
        self.thread.join()
        self.loop.close()

    def fail(self, stage, answer, address=None):
        self.fault = lambda at, to: answer if at == stage and address in (None, to) else None

    def mend(self):
        self.fail(None, None)

    def take(self):
        """The deliveries since the last call."""
        taken, self.deliveries = self.deliveries, []
        return taken

    async def _stop(self):
        self.server.close()
        others = asyncio.all_tasks() - {asyncio.current_task()}
        for task in others:
            task.cancel()
        await asyncio.gather(*others, return_exceptions=True)

    def _connect(self):
        self.connections += 1
        starttls = self.tls == "starttls"
        return SMTP(self, hostname="localhost", loop=self.loop, require_starttls=starttls,
                    tls_context=self.context if starttls else None, auth_require_tls=starttls,
                    auth_required=bool(self.password), authenticator=self._authenticate)

    def _authenticate(self, server, session, envelope, mechanism, login):
        self.tried.append(mechanism)
        self.logins.append((login.login.decode(), login.password.decode()))
        return AuthResult(success=login.password.decode() == self.password, handled=False)

    async def handle_AUTH(self, server, session, envelope, arguments):
        if arguments[0] in self.mechanisms and arguments[0] not in self.broken:
            return MISSING
        self.tried.append(arguments[0])
        return "535 5.7.8 Authentication failed"

    async def auth_CRAM__MD5(self, server, arguments):
        self.tried.append("CRAM-MD5")
        challenge = b"<1@example.org>"
        digest = (await server.challenge_auth(challenge)).split()[-1].decode()
        return AuthResult(success=digest == hmac.new(self.password.encode(), challenge,
                                                     "md5").hexdigest(), handled=False)

    async def auth_XOAUTH2(self, server, arguments):
        given = (base64.b64decode(arguments[1]) if len(arguments) > 1
                 else await server.challenge_auth(""))
        user, bearer = given.decode().split("\x01")[:2]
        self.logins.append((user, bearer))
        return AuthResult(success=bearer == f"auth=Bearer {self.password}", handled=False)

    async def _strike(self, server, stage, address):
        answer = self.fault(stage, address)
        if answer == CUT:
            server.transport.abort()
        if answer in (CUT, STALL):
            await asyncio.sleep(3600)
        return answer

    async def handle_EHLO(self, server, session, envelope, hostname, responses):
        session.host_name = hostname
        self.greetings.append(hostname)
        answer = await self._strike(server, "EHLO", None)
        offer = " ".join(["250-AUTH", *self.mechanisms])
        return [answer] if answer else [offer if line.startswith("250-AUTH") else line
                                        for line in responses]

    async def handle_HELO(self, server, session, envelope, hostname):
        return await self._strike(server, "EHLO", None) or "250 localhost"

    async def handle_MAIL(self, server, session, envelope, address, options):
        answer = await self._strike(server, "MAIL", address)
        envelope.mail_from = None if answer else address
        return answer or "250 OK"

    async def handle_RCPT(self, server, session, envelope, address, options):
        answer = await self._strike(server, "RCPT", address)
        envelope.rcpt_tos += [] if answer else [address]
        return answer or "250 OK"

    async def handle_DATA(self, server, session, envelope):
        answer = await self._strike(server, "DATA", envelope.rcpt_tos[0])
        if answer:
            return answer
        self.deliveries.append(
            Delivery(envelope.mail_from, envelope.rcpt_tos, envelope.original_content))
        return await self._strike(server, "DONE", envelope.rcpt_tos[0]) or "250 OK"
