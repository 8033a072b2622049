"""A private certificate authority and server certificates, good and bad, made with openssl."""
import ssl
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

LOOPBACK = "DNS:localhost,IP:127.0.0.1"
BAD = ("wrong_name", "expired", "self_signed", "client_only")


@dataclass(frozen=True)
class Certificate:
    cert_file: Path
    key_file: Path
    ca_file: Path

    def server_context(self) -> ssl.SSLContext:
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(self.cert_file, self.key_file)
        return context


class Certificates:
    """`good` names localhost and 127.0.0.1, `name_only` just the first. BAD lists the rest."""

    def __init__(self, folder: Path):
        self.folder = Path(folder)
        self.folder.mkdir(parents=True, exist_ok=True)
        self.ca_file = self.folder / "ca.pem"
        for key in ("ca.key", "server.key"):
            self._openssl("genpkey -algorithm EC -pkeyopt ec_paramgen_curve:P-256 -out", key)
        self._openssl("req -new -key ca.key -subj /CN=authority -out ca.csr")
        self._openssl("req -new -key server.key -subj /CN=server -out server.csr")
        self._sign("ca", "ca.csr", "-signkey ca.key", 30,
                   "basicConstraints=critical,CA:TRUE\nkeyUsage=critical,keyCertSign\n")
        self.good = self._issue("good")
        self.name_only = self._issue("name_only", names="DNS:localhost")
        self.wrong_name = self._issue("wrong_name", names="DNS:mail.example.org")
        self.expired = self._issue("expired", days=0)  # it ends in the second that it begins
        made = time.time()
        self.self_signed = self._issue("self_signed", signer="-signkey server.key")
        self.client_only = self._issue("client_only", purpose="clientAuth")
        time.sleep(max(0, made + 1 - time.time()))

    def client_context(self) -> ssl.SSLContext:
        return ssl.create_default_context(cafile=self.ca_file)

    def _openssl(self, *words: str) -> None:
        subprocess.run(["openssl", *" ".join(words).split()], cwd=self.folder, check=True,
                       capture_output=True)

    def _sign(self, name: str, request: str, signer: str, days: int, extensions: str) -> None:
        (self.folder / "extensions").write_text(extensions)
        self._openssl(f"x509 -req -in {request} {signer} -days {days} -extfile extensions",
                      f"-out {name}.pem")

    def _issue(self, name: str, names: str = LOOPBACK, days: int = 30, purpose: str = "serverAuth",
               signer: str = "-CA ca.pem -CAkey ca.key -CAcreateserial") -> Certificate:
        self._sign(name, "server.csr", signer, days,
                   f"subjectAltName={names}\nextendedKeyUsage={purpose}\n")
        return Certificate(self.folder / f"{name}.pem", self.folder / "server.key", self.ca_file)
