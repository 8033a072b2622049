import pytest

from certificates import Certificates
from dovecot import Dovecot
from rig import Bot, need_program
from smtp_server import SmtpServer


@pytest.fixture
def bot(tmp_path):
    return Bot(tmp_path)


@pytest.fixture(scope="session")
def certificates(tmp_path_factory):
    need_program("openssl")
    return Certificates(tmp_path_factory.mktemp("tls"))


@pytest.fixture
def dovecot(certificates):
    need_program("dovecot")
    with Dovecot(certificates.good) as server:
        yield server


@pytest.fixture
def smtp():
    with SmtpServer() as server:
        yield server
