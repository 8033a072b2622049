PRAGMA application_id = 1650747252;
PRAGMA user_version = 2;
PRAGMA journal_mode = wal;
BEGIN TRANSACTION;
CREATE TABLE alert_mark (since INTEGER NOT NULL, until INTEGER NOT NULL);
INSERT INTO "alert_mark" VALUES(1772582700,1772586300);
CREATE TABLE alerts (id INTEGER PRIMARY KEY, recipient INTEGER NOT NULL REFERENCES recipients ON DELETE CASCADE, kind INTEGER NOT NULL, topic TEXT, made INTEGER NOT NULL, report INTEGER NOT NULL, cause TEXT, message_id TEXT, subject TEXT, is_open INTEGER NOT NULL);
INSERT INTO "alerts" VALUES(1,2,0,'#102',1772526000,1,'f7d06c7be4aaf','alert.3b35974b12472e291e137127@example.org','[llvm CI] #102 broke merge.ll: CHECK not found: call void @f()',0);
INSERT INTO "alerts" VALUES(2,2,2,'revert 934385f53d1bd0c1b8493e44d0dfd4c8e88a04bb #102',1772529600,0,NULL,NULL,NULL,0);
INSERT INTO "alerts" VALUES(3,1,0,'#101',1772569200,4,'f7fee6026e0be','alert.44024cc74ba7ffe0d5cc71b2@example.org','[llvm CI] #101 broke Ranges.cpp: use of undeclared identifier ''getCost''',1);
CREATE TABLE arrivals (serial INTEGER PRIMARY KEY, time INTEGER NOT NULL);
INSERT INTO "arrivals" VALUES(1,1772526000);
INSERT INTO "arrivals" VALUES(3,1772538000);
INSERT INTO "arrivals" VALUES(4,1772569200);
CREATE TABLE build_links (build TEXT NOT NULL, pr INTEGER NOT NULL, time INTEGER NOT NULL, PRIMARY KEY (build, pr, time)) WITHOUT ROWID;
CREATE TABLE buildbot_pause (server TEXT NOT NULL, since INTEGER NOT NULL, length INTEGER NOT NULL, problem TEXT NOT NULL);
CREATE TABLE builders (name TEXT PRIMARY KEY, number INTEGER NOT NULL DEFAULT 0, started INTEGER NOT NULL DEFAULT 0, ended INTEGER NOT NULL DEFAULT 0, position INTEGER NOT NULL DEFAULT 0, base INTEGER NOT NULL DEFAULT 0, red_since INTEGER NOT NULL DEFAULT 0, last_failed INTEGER NOT NULL DEFAULT 0, green_revision TEXT, green_time INTEGER NOT NULL DEFAULT 0, green_duration INTEGER NOT NULL DEFAULT 0) WITHOUT ROWID;
INSERT INTO "builders" VALUES('arm',3,1772528700,1772529000,3,3,0,2,'934385f53d1bd0c1b8493e44d0dfd4c8e88a04bb',1772529000,300);
INSERT INTO "builders" VALUES('linux',3,1772568300,1772568600,6,3,1772568600,3,'934385f53d1bd0c1b8493e44d0dfd4c8e88a04bb',1772529000,300);
INSERT INTO "builders" VALUES('slow',3,1772537100,1772537400,5,5,1772537400,3,'934385f53d1bd0c1b8493e44d0dfd4c8e88a04bb',1772529000,300);
CREATE TABLE builds (id INTEGER PRIMARY KEY, builder_id INTEGER NOT NULL, number INTEGER NOT NULL, started INTEGER NOT NULL, ended INTEGER NOT NULL, result INTEGER NOT NULL, revision TEXT, projects TEXT, worker TEXT);
CREATE TABLE carried (recipient INTEGER NOT NULL REFERENCES recipients ON DELETE CASCADE, report INTEGER NOT NULL, time INTEGER NOT NULL, PRIMARY KEY (recipient, report)) WITHOUT ROWID;
INSERT INTO "carried" VALUES(1,4,1772568600);
INSERT INTO "carried" VALUES(2,1,1772525400);
INSERT INTO "carried" VALUES(3,3,1772537400);
INSERT INTO "carried" VALUES(4,1,1772525400);
INSERT INTO "carried" VALUES(4,2,1772537700);
INSERT INTO "carried" VALUES(4,3,1772537400);
INSERT INTO "carried" VALUES(4,4,1772568600);
CREATE TABLE carried_reverts (recipient INTEGER NOT NULL REFERENCES recipients ON DELETE CASCADE, sha TEXT NOT NULL, time INTEGER NOT NULL, PRIMARY KEY (recipient, sha)) WITHOUT ROWID;
INSERT INTO "carried_reverts" VALUES(2,'934385f53d1bd0c1b8493e44d0dfd4c8e88a04bb',1772528400);
CREATE TABLE causes (report INTEGER NOT NULL REFERENCES reports ON DELETE CASCADE, position INTEGER NOT NULL, time INTEGER NOT NULL, id TEXT NOT NULL, kind TEXT NOT NULL, summary TEXT NOT NULL, test TEXT, file TEXT, line INTEGER, test_file TEXT, excerpt TEXT, reproduce TEXT, step TEXT, generic INTEGER NOT NULL, outside_path TEXT, PRIMARY KEY (report, position));
INSERT INTO "causes" VALUES(1,0,1772525400,'f7d06c7be4aaf','test','CHECK not found: call void @f()','LLVM :: CodeGen/merge.ll','llvm/test/CodeGen/merge.ll',9,'llvm/test/CodeGen/merge.ll','; CHECK: call void @f()
llvm/test/CodeGen/merge.ll:9:10: error: CHECK: expected string not found in input','bin/llvm-lit -v test/CodeGen/merge.ll','build',0,NULL);
INSERT INTO "causes" VALUES(2,0,1772537700,'fb92d3fff1e6f','infra','error in backend: IO failure on output stream: No space left on device',NULL,NULL,0,NULL,'fatal error: error in backend: IO failure on output stream: No space left on device',NULL,'build',1,NULL);
INSERT INTO "causes" VALUES(3,0,1772537400,'f5b444e70fc21','test','CHECK not found: stopped','LLVM :: tools/launch.test','llvm/test/tools/launch.test',9,'llvm/test/tools/launch.test','; CHECK: stopped
llvm/test/tools/launch.test:9:10: error: CHECK: expected string not found in input','bin/llvm-lit -v test/tools/launch.test','build',0,NULL);
INSERT INTO "causes" VALUES(4,0,1772568600,'f7fee6026e0be','compile','use of undeclared identifier ''getCost''',NULL,'llvm/lib/Analysis/Ranges.cpp',71,NULL,'   71 |   return getCost(I);
llvm/lib/Analysis/Ranges.cpp:71:10: error: use of undeclared identifier ''getCost''','ninja LLVMAnalysis','build',0,NULL);
CREATE TABLE changes (position INTEGER PRIMARY KEY AUTOINCREMENT, sha TEXT NOT NULL UNIQUE, time INTEGER NOT NULL, projects TEXT, address TEXT);
INSERT INTO "changes" VALUES(1,'356a192b7913b04c54574d18c28d46e6395428ab',1772517600,'llvm','di@example.org');
INSERT INTO "changes" VALUES(2,'c8306ae139ac98f432932286151dc0ec55580eca',1772524800,'llvm','bo@example.org');
INSERT INTO "changes" VALUES(3,'934385f53d1bd0c1b8493e44d0dfd4c8e88a04bb',1772528400,'llvm','di@example.org');
INSERT INTO "changes" VALUES(4,'78a8efcbaaa1a9a30f9f327aa89d0b6acaaffb03',1772535600,'llvm','cy@example.org');
INSERT INTO "changes" VALUES(5,'e114c448f4ab8554ad14eff3d66dfeb3965ce8fc',1772535660,'llvm','di@example.org');
INSERT INTO "changes" VALUES(6,'dbc0f004854457f59fb16ab863a3a1722cef553f',1772568000,'llvm','ada@example.org');
CREATE TABLE commits (sha TEXT PRIMARY KEY, pr INTEGER NOT NULL, time INTEGER NOT NULL, lossy INTEGER NOT NULL, author TEXT, title TEXT NOT NULL, message TEXT NOT NULL, files TEXT);
INSERT INTO "commits" VALUES('356a192b7913b04c54574d18c28d46e6395428ab',1,1772517600,-1,'Di Example','Change 1','','llvm/lib/Other.cpp');
INSERT INTO "commits" VALUES('c8306ae139ac98f432932286151dc0ec55580eca',102,1772524800,-1,'Bo Example','Change 102','','llvm/test/CodeGen/merge.ll');
INSERT INTO "commits" VALUES('934385f53d1bd0c1b8493e44d0dfd4c8e88a04bb',103,1772528400,-1,'Di Example','Revert "Change 102"','Reverts llvm/llvm-project#102','llvm/test/CodeGen/merge.ll');
INSERT INTO "commits" VALUES('78a8efcbaaa1a9a30f9f327aa89d0b6acaaffb03',104,1772535600,-1,'Cy Example','Change 104','','llvm/lib/A.cpp');
INSERT INTO "commits" VALUES('e114c448f4ab8554ad14eff3d66dfeb3965ce8fc',105,1772535660,-1,'Di Example','Change 105','','llvm/lib/B.cpp');
INSERT INTO "commits" VALUES('dbc0f004854457f59fb16ab863a3a1722cef553f',101,1772568000,-1,'Ada Example','Change 101','','llvm/lib/Analysis/Ranges.cpp');
CREATE TABLE copies (report INTEGER NOT NULL REFERENCES reports ON DELETE CASCADE, mail_key TEXT NOT NULL, count INTEGER NOT NULL, time INTEGER, pr_url TEXT, PRIMARY KEY (report, mail_key)) WITHOUT ROWID;
INSERT INTO "copies" VALUES(2,'cb8c668fd82dd5dbe609',1,1772537700,'https://github.com/llvm/llvm-project/pull/104');
CREATE TABLE failed_builds (id INTEGER PRIMARY KEY, report INTEGER UNIQUE REFERENCES reports ON DELETE CASCADE, builder TEXT NOT NULL, number INTEGER NOT NULL, url TEXT NOT NULL, time INTEGER NOT NULL, worker TEXT, projects TEXT, base INTEGER NOT NULL, position INTEGER NOT NULL, turns_red INTEGER NOT NULL, is_exception INTEGER NOT NULL, unread INTEGER NOT NULL DEFAULT 1, tries INTEGER NOT NULL DEFAULT 0, asked INTEGER NOT NULL DEFAULT 0, problem TEXT, step TEXT, has_more_causes INTEGER NOT NULL DEFAULT 0, gone INTEGER, green_url TEXT, green_time INTEGER, green_position INTEGER, next_passed INTEGER, followers INTEGER NOT NULL DEFAULT 0, followed_until INTEGER NOT NULL DEFAULT 0, must_read INTEGER NOT NULL DEFAULT 0);
INSERT INTO "failed_builds" VALUES(1,1,'arm',2,'http://127.0.0.1:44571/buildbot/#/builders/3/builds/2',1772525400,'w-arm','llvm',1,2,1,0,0,0,0,NULL,'build',0,NULL,'http://127.0.0.1:44571/buildbot/#/builders/3/builds/3',1772529000,3,1,0,0,0);
INSERT INTO "failed_builds" VALUES(2,3,'slow',3,'http://127.0.0.1:44571/buildbot/#/builders/2/builds/3',1772537400,'w-slow','llvm',3,5,1,0,0,0,0,NULL,'build',0,NULL,NULL,NULL,NULL,NULL,0,0,0);
INSERT INTO "failed_builds" VALUES(3,4,'linux',3,'http://127.0.0.1:44571/buildbot/#/builders/1/builds/3',1772568600,'w-linux','llvm',3,6,1,0,0,0,0,NULL,'build',0,NULL,NULL,NULL,NULL,NULL,0,0,0);
CREATE TABLE former_commits(
  repository,
  sha TEXT,
  pr INT,
  time INT,
  lossy INT,
  author TEXT,
  title TEXT,
  message TEXT,
  files TEXT
);
CREATE TABLE former_ids (report INTEGER NOT NULL REFERENCES reports ON DELETE CASCADE, id TEXT NOT NULL, PRIMARY KEY (report, id)) WITHOUT ROWID;
CREATE TABLE former_pull_facts(
  repository,
  pr INT,
  origin INT,
  time INT,
  lossy INT,
  name TEXT,
  login TEXT,
  address TEXT,
  message TEXT,
  files TEXT
, title TEXT);
CREATE TABLE full_logs (report INTEGER PRIMARY KEY REFERENCES reports ON DELETE CASCADE, url TEXT NOT NULL, log BLOB NOT NULL);
INSERT INTO "full_logs" VALUES(1,'http://127.0.0.1:44571/buildbot/#/builders/3/builds/2/steps/0/logs/stdio',X'0000015858096D50CB6AC33010BCEB2BE6163BE02A3E562DA5C5751FD4A587841C0B8EB54E55F430B21CF2F95D077229DEDDCBC0CE83D9261AB04176988CD539FAD6D8299282582F0C76F5768755D3EC3FA114AAA0E995BC74148F7463ED0A2F4FEF4DFD8C05EA5AD467932E148552882A38D77A8DAF290D534236264D31E64A1485900769EDC915430CBFD4A50B9089C624FF3BAA5B556E14981922E779ABAB0F46E78159A431A668FC113E24F4616233E3F9D84EDC5D7FBBD65A9C82D178ECB35CE03ADFE29E1319FFA04ADE59823B19BBD6FB59B18FC1E18722CD69179B127FC08461C6');
INSERT INTO "full_logs" VALUES(3,'http://127.0.0.1:44571/buildbot/#/builders/2/builds/3/steps/0/logs/stdio',X'0000015358096D504D4BC43010BDCFAF98DB7E40CDF6689405A915C58A875D3C0ADD26752369262413D99FEF54D8937D339707F33E9803DB883B5C9F8AF3668363EF7C4956236C1780C7F670C455D77DBCA1D6C8443E2BDF97309C6FD8665EE1D3C34BD73EE282760BEDC5313664C4BD0668689AFA60F0BD702C8CEBCCC6A6B4D15055A04ECAFB9FA98A89BEEDC07F44CD01EA5FA4BED5F54EA34829696C9EDBE655D8258ACC1ACC9C5CF8C2408C231549734156F2E0EE7A9B9962B406F08A4FB8972E2EEC752D336BA5701EFA1066AB31D184679BECDC73F149F00BFCEB621E');
INSERT INTO "full_logs" VALUES(4,'http://127.0.0.1:44571/buildbot/#/builders/1/builds/3/steps/0/logs/stdio',X'000001125809558F416B02311484EFF91573530FDDB827213D89AD20AC170B3D16B29BB7F26C36092F4941E88FAF2E96D2B93C66BEC7C0BC154A5863D957F66E85D1B2AF42066ABF3D74AF2F069E7BBD0DD65F3367BD3BDA4FDAB3A7ACBBEEFDF89B378E459F6C38536E86949AA874AFBDFF9A9E92C40B0D6536FA5FD5DFBBD9B4A65D1B904814839A0971440D8E066F851CD851283C320916672ABB98CB4201D8B4F8BE1DA15225E0419687D5F31DDE74870F7DA8C0E1620DE69DC825A644CE20D77E88D364839BA7936BD40F280D59AB');
CREATE TABLE handled_mails (mail_key TEXT PRIMARY KEY, time INTEGER) WITHOUT ROWID;
CREATE TABLE mail_counts (source TEXT NOT NULL, type TEXT NOT NULL, count INTEGER NOT NULL, PRIMARY KEY (source, type)) WITHOUT ROWID;
INSERT INTO "mail_counts" VALUES('llvm','comments',2);
INSERT INTO "mail_counts" VALUES('llvm','commits',2);
INSERT INTO "mail_counts" VALUES('llvm','prs',5);
INSERT INTO "mail_counts" VALUES('llvm','reports',2);
CREATE TABLE mentions (key TEXT NOT NULL, sha TEXT NOT NULL REFERENCES commits ON DELETE CASCADE, PRIMARY KEY (key, sha)) WITHOUT ROWID;
INSERT INTO "mentions" VALUES('"change102','934385f53d1bd0c1b8493e44d0dfd4c8e88a04bb');
INSERT INTO "mentions" VALUES('#102','934385f53d1bd0c1b8493e44d0dfd4c8e88a04bb');
INSERT INTO "mentions" VALUES('#103','934385f53d1bd0c1b8493e44d0dfd4c8e88a04bb');
CREATE TABLE meta (name TEXT PRIMARY KEY, value TEXT) WITHOUT ROWID;
INSERT INTO "meta" VALUES('fault mail','1 mail waits for a retry: for cy@example.org, smtp://127.0.0.1:36825 said: 451 4.3.0 Try later');
INSERT INTO "meta" VALUES('last_run','1772582700');
INSERT INTO "meta" VALUES('project','llvm/llvm-project llvm-ci main');
INSERT INTO "meta" VALUES('pruned','20516 0');
INSERT INTO "meta" VALUES('repository','llvm/llvm-project');
INSERT INTO "meta" VALUES('rules','4 4 ae52c6b2dbf05402');
INSERT INTO "meta" VALUES('site_mark','d47e1174-46e4-4e20-810f-de40f5a20fde');
INSERT INTO "meta" VALUES('token_key','2158050d12d90f1ace7dcb2e043193ed55aeb9a6056107e54b241cc42903fb9d');
CREATE TABLE outbox (id INTEGER PRIMARY KEY AUTOINCREMENT, recipient INTEGER REFERENCES recipients ON DELETE CASCADE, address TEXT NOT NULL, message_id TEXT NOT NULL, made INTEGER NOT NULL, next_try INTEGER NOT NULL, attempts INTEGER NOT NULL DEFAULT 0, doubts INTEGER NOT NULL DEFAULT 0, refused INTEGER NOT NULL DEFAULT 0, problem TEXT, is_alert INTEGER NOT NULL DEFAULT 0, follows TEXT);
INSERT INTO "outbox" VALUES(7,3,'cy@example.org','digest.20260304T0000Z.6ee693d6b6ee0c85e4c50187@example.org',1772582700,1772582940,1,0,0,'smtp://127.0.0.1:36825 said: 451 4.3.0 Try later',0,NULL);
CREATE TABLE outbox_mails (id INTEGER PRIMARY KEY REFERENCES outbox ON DELETE CASCADE, mail TEXT NOT NULL);
INSERT INTO "outbox_mails" VALUES(7,'Date: Wed, 04 Mar 2026 00:05:00 +0000
Message-ID: <digest.20260304T0000Z.6ee693d6b6ee0c85e4c50187@example.org>
Auto-Submitted: auto-generated
Precedence: bulk
X-Auto-Response-Suppress: OOF, AutoReply
X-Botdigest: edition
List-Id: <botdigest.example.org>
List-Post: NO
List-Archive: <https://ci.example.org/digest/>
List-Unsubscribe: <https://ci.example.org/subscribe?unsubscribe=u00000000300000000029fb6a7d60d1900b043e2448ec9ed9>
List-Unsubscribe-Post: List-Unsubscribe=One-Click
From: CI digest <digest@example.org>
To: cy@example.org
Subject: [llvm CI] Tue 3 Mar: 1 breakage unclear
MIME-Version: 1.0
Content-Type: multipart/alternative; boundary="=_8fadef720130fb9fcbff7c5c"

--=_8fadef720130fb9fcbff7c5c
Content-Type: text/plain; charset=utf-8
Content-Transfer-Encoding: 7bit

Tue 3 Mar: 1 breakage unclear

YOUR BUILDERS                    failed  likely recurring machine other  noise
slow                                  1       0         0       0     1     0%
  Red since 11:30. Its last green commit is 934385f53d, built at 09:10.

UNCLEAR, WORTH A LOOK

slow fails, and no culprit is known
  LLVM :: tools/launch.test: CHECK not found: stopped
  On slow at 11:30, still red
  Unclear: any of 2 commits may have caused it.
  Suspect: #104 Change 104 (Cy Example): it changes code in llvm
  Suspect: #105 Change 105 (Di Example): it changes code in llvm
  http://127.0.0.1:44571/buildbot/#/builders/2/builds/3/steps/0/logs/stdio

1 failed build on 1 builder, 3 Mar 2026, 00:00-24:00 UTC.
All reports, with their history:
https://ci.example.org/digest/day/2026-03-03.html

You get this mail because cy@example.org is subscribed to "builder slow".
Change it:
https://ci.example.org/subscribe?manage=m00000000300000000021a13c396482fe598085df4830e3b0
Unsubscribe:
https://ci.example.org/subscribe?unsubscribe=u00000000300000000029fb6a7d60d1900b043e2448ec9ed9

--=_8fadef720130fb9fcbff7c5c
Content-Type: text/html; charset=utf-8
Content-Transfer-Encoding: 7bit

<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width,initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>[llvm CI] Tue 3 Mar: 1 breakage unclear</title>
<style>
a{color:#0b57d0;text-decoration:none}a:hover{text-decoration:underline}
.t td,.t th{border-bottom:1px solid #e3e5e8}
@media(max-width:480px){.t{font-size:12px!important}.t th{font-size:11px}}
@media(prefers-color-scheme:dark){
body,.p{background:#15171a!important;color:#e6e8eb!important}
a{color:#8ab4f8!important}.m{color:#a4abb5!important}
.c{background:#23262b!important;color:#e6e8eb!important}
.w{background:#3a2f12!important;color:#f5dfa6!important}
.r{color:#ff8f87!important}.g{color:#6fd08c!important}
h2,.f,.t td,.t th{border-color:#363a41!important}}
</style>
</head>
<body style="margin:0;background:#fff">
<table role="presentation" class="p" width="100%" cellpadding="0" cellspacing="0" style="background:#fff;color:#1c1f23;table-layout:fixed"><tr><td align="center" style="padding:20px 14px">
<!--[if mso]><table role="presentation" width="720"><tr><td><![endif]-->
<div style="max-width:720px;text-align:left;font:15px/1.45 -apple-system,''Segoe UI'',Roboto,Helvetica,Arial,sans-serif;word-break:break-word;word-wrap:break-word">
<div class="m" style="color:#59616b;font-size:13px">Tue 3 Mar</div>
<h1 style="margin:2px 0 4px;font-size:22px;line-height:1.25">1 breakage unclear</h1>
<div class="m" style="color:#59616b;font-size:14px">1 failed build on 1 builder, 3 Mar 2026, 00:00-24:00 UTC</div>
<h2 style="margin:22px 0 10px;padding-bottom:4px;font-size:17px;border-bottom:1px solid #d5d9de">Your builders</h2>
<table class="t" width="100%" cellpadding="3" cellspacing="0" style="font-size:13px;color:inherit">
<tr class="m" align="right" style="color:#59616b;white-space:nowrap"><th align="left">Builder</th><th>Failed</th><th>Likely</th><th>Recurring</th><th>Machine</th><th>Other</th><th>Noise</th></tr>
<tr align="right"><td align="left"><a href="https://ci.example.org/digest/builder/slow.html">slow</a><br><i>Red since 11:30. Its last green commit is 934385f53d, built at 09:10.</i></td><td>1</td><td>0</td><td>0</td><td>0</td><td>1</td><td>0%</td></tr>
</table>
<h2 style="margin:22px 0 10px;padding-bottom:4px;font-size:17px;border-bottom:1px solid #d5d9de">Unclear, worth a look</h2>
<div style="margin:0 0 16px;padding-left:12px;border-left:4px solid #e09b00">
<h3 style="margin:0;font-size:15px"><a href="http://127.0.0.1:44571/buildbot/#/builders/2/builds/3">slow</a> fails, and no culprit is known</h3>
<div class="c" style="margin:4px 0;padding:6px 10px;background:#f3f4f6;border-radius:6px;font:13px/1.4 Menlo,Consolas,monospace">LLVM :: tools/launch.test: CHECK not found: stopped</div>
<div style="font-size:14px"><a href="http://127.0.0.1:44571/buildbot/#/builders/2/builds/3/steps/0/logs/stdio">On slow at 11:30, still red</a><br>Unclear: any of 2 commits may have caused it. <a href="https://ci.example.org/digest/pr/none.html">History</a></div>
<div style="font-size:14px">Suspect: <a href="https://github.com/llvm/llvm-project/pull/104">#104</a> Change 104 (Cy Example): it changes code in llvm</div>
<div style="font-size:14px">Suspect: <a href="https://github.com/llvm/llvm-project/pull/105">#105</a> Change 105 (Di Example): it changes code in llvm</div>
</div>
<div class="m f" style="color:#59616b;font-size:13px;margin-top:22px">
<p><a href="https://ci.example.org/digest/day/2026-03-03.html">All reports, with their history</a></p>
<p>You get this mail because cy@example.org is subscribed to &quot;builder slow&quot;. 
<a href="https://ci.example.org/subscribe?manage=m00000000300000000021a13c396482fe598085df4830e3b0">Change it</a> or
<a href="https://ci.example.org/subscribe?unsubscribe=u00000000300000000029fb6a7d60d1900b043e2448ec9ed9">unsubscribe</a>.
</p>
</div>
</div>
<!--[if mso]></td></tr></table><![endif]-->
</td></tr></table>
</body>
</html>

--=_8fadef720130fb9fcbff7c5c--
');
CREATE TABLE people (report INTEGER NOT NULL REFERENCES reports ON DELETE CASCADE, blamed INTEGER NOT NULL, position INTEGER NOT NULL, name TEXT, address TEXT, PRIMARY KEY (report, blamed, position)) WITHOUT ROWID;
INSERT INTO "people" VALUES(2,0,0,'Cy Example','cy@example.org');
CREATE TABLE proposals (key TEXT NOT NULL, pr INTEGER NOT NULL, PRIMARY KEY (key, pr)) WITHOUT ROWID;
CREATE TABLE pull_events (pr INTEGER NOT NULL, repository TEXT NOT NULL COLLATE NOCASE, time INTEGER NOT NULL, kind INTEGER NOT NULL, login TEXT NOT NULL, lossy INTEGER NOT NULL, text TEXT, PRIMARY KEY (pr, repository, time, kind, login)) WITHOUT ROWID;
INSERT INTO "pull_events" VALUES(101,'llvm/llvm-project',1772568900,0,'ada',0,'I am looking at it.');
CREATE TABLE pull_facts (pr INTEGER NOT NULL, origin INTEGER NOT NULL, time INTEGER NOT NULL, lossy INTEGER NOT NULL, name TEXT, login TEXT, address TEXT, message TEXT, files TEXT, title TEXT, PRIMARY KEY (pr, origin));
INSERT INTO "pull_facts" VALUES(102,1,1772521200,0,'Bo Example','bo','bo@example.org',NULL,'llvm/test/CodeGen/merge.ll','Change 102');
INSERT INTO "pull_facts" VALUES(101,1,1772539200,0,'Ada Example','ada','ada@example.org',NULL,'llvm/lib/Analysis/Ranges.cpp','Change 101');
CREATE TABLE questions (report INTEGER NOT NULL REFERENCES reports ON DELETE CASCADE, topic TEXT NOT NULL, state TEXT NOT NULL, asked INTEGER NOT NULL, skips INTEGER NOT NULL, problem TEXT, seen INTEGER NOT NULL, failed_again INTEGER NOT NULL, PRIMARY KEY (report, topic)) WITHOUT ROWID;
CREATE TABLE recipients (id INTEGER PRIMARY KEY AUTOINCREMENT, address TEXT NOT NULL, is_list INTEGER NOT NULL, format TEXT, every TEXT, at TEXT, timezone TEXT, suspended TEXT, last_cutoff INTEGER NOT NULL, last_sent INTEGER, seen_report INTEGER NOT NULL DEFAULT 0, seen_set_aside INTEGER NOT NULL DEFAULT 0, last_rule INTEGER NOT NULL DEFAULT 0, generation INTEGER NOT NULL DEFAULT 0, late_limit INTEGER, carried_since INTEGER NOT NULL DEFAULT 0, UNIQUE (address, is_list));
INSERT INTO "recipients" VALUES(1,'ada@example.org',0,NULL,NULL,NULL,NULL,NULL,1772582400,1772582700,4,0,1,0,NULL,1771286400);
INSERT INTO "recipients" VALUES(2,'bo@example.org',0,NULL,NULL,NULL,NULL,NULL,1772582400,1772582700,4,0,1,0,NULL,1771286400);
INSERT INTO "recipients" VALUES(3,'cy@example.org',0,NULL,NULL,NULL,NULL,NULL,1772582400,NULL,4,0,1,0,NULL,1771286400);
INSERT INTO "recipients" VALUES(4,'commits@example.org',1,NULL,NULL,NULL,NULL,NULL,1772582400,1772582700,4,0,1,0,NULL,1771286400);
CREATE TABLE recoveries (report INTEGER PRIMARY KEY REFERENCES reports ON DELETE CASCADE, state TEXT NOT NULL, url TEXT, time INTEGER NOT NULL, next_passed INTEGER NOT NULL);
INSERT INTO "recoveries" VALUES(1,'green','http://127.0.0.1:44571/buildbot/#/builders/3/builds/3',1772529000,1);
INSERT INTO "recoveries" VALUES(3,'red','http://127.0.0.1:44571/buildbot/#/builders/2/builds/3',1772582700,0);
INSERT INTO "recoveries" VALUES(4,'red','http://127.0.0.1:44571/buildbot/#/builders/1/builds/3',1772582700,0);
CREATE TABLE refusals (address TEXT NOT NULL, time INTEGER NOT NULL, of_address INTEGER NOT NULL, PRIMARY KEY (address, time)) WITHOUT ROWID;
CREATE TABLE repeats (report INTEGER NOT NULL REFERENCES reports ON DELETE CASCADE, id TEXT NOT NULL, count INTEGER NOT NULL, position INTEGER NOT NULL, PRIMARY KEY (report, id)) WITHOUT ROWID;
CREATE TABLE replies (address TEXT NOT NULL, mailbox TEXT NOT NULL, proven INTEGER NOT NULL, time INTEGER NOT NULL, content TEXT);
CREATE TABLE report_mails (report INTEGER NOT NULL REFERENCES reports ON DELETE CASCADE, from_list INTEGER NOT NULL, quality INTEGER NOT NULL, log_bytes INTEGER NOT NULL, mail BLOB NOT NULL, PRIMARY KEY (report, from_list));
INSERT INTO "report_mails" VALUES(2,1,3,125,X'00000361580955935D4FDB301486EFCFAF382A37A02D4D0A85AD5E8AA6F1212AD16D02C4CD34296E72927873ECCC1F2DFDF7B31340908BE4C47E7DDE731EDBD746770C6F6F1FD778A19513CA6B6F71A51C35863BA1156E054729B75D52EAAE13CE62FEF6EF2B3DF1AE9734D5A639874BEE88E183A78F989DE09A1B3CCE8ECF70366327A72CCBF043161EB8F79B3F543A86BF62A6DF78D172D510CEB2391EFEBCC383101CC19AACE50D25AB4B86F9E9A2CEE6A78B33A26A3EE3B3EC5336CFDE3BDF512FF7C9836678B1C7ABB126CCCBFD7B556C91944B1EF67DA8D3D1934B7BC985FA8265CB8D25B79C7857279F27F0AA345CD99A4C72A54A5D09D530FCE7B5A32AE98D508E6F24C17AB5BE4A1EC9D8808BE16C9A01C0C848E0CE04310318087FF342561BEDB0E5162B72010255C851D10E6B2EA4378481F826CAC86051E9D21668BC52C138CE14BB248E2DA1C05D2B248DD2385944C302B943EBA8C7339C0C592653806B2F65740B061679B0E0DB10C6CA839C61EB5C6F599A9662FA662FD36179A8353D18C3D05E7ABCC896B0588C03360DFB04903F673E87DCFAAEE3667F7E43C14458742DA121495BAE1CF682CAD05D3D8C0EC951EA066B6D9E750132A992F27448B3849008A0280AB81F1B3A1C161DBD806263EF78F80CEE086AEEB84432461B367E500498BCFC4BAA62B8FAF1B23492D4DEF53EC232C4C305F8AED1F63C1428A976717E09156D4549630990A7AF6DC20BB046B8D66FA6E15AA411FEF00AA742C7B39DF601FA00E83F07BC21D9');
CREATE TABLE reports (serial INTEGER PRIMARY KEY AUTOINCREMENT, master TEXT NOT NULL, builder TEXT NOT NULL, number INTEGER NOT NULL, time INTEGER NOT NULL, url TEXT, worker TEXT, project TEXT, step TEXT, from_list INTEGER, pr INTEGER, pr_url TEXT, title TEXT, tags TEXT, log_url TEXT, repository TEXT);
INSERT INTO "reports" VALUES(1,'127.0.0.1:44571/buildbot/','arm',2,1772525400,'http://127.0.0.1:44571/buildbot/#/builders/3/builds/2','w-arm','llvm','build',1,102,'https://github.com/llvm/llvm-project/pull/102','Change 102','','http://127.0.0.1:44571/buildbot/#/builders/3/builds/2/steps/0/logs/stdio',NULL);
INSERT INTO "reports" VALUES(2,'ci.example.org/buildbot/','docs',104,1772537700,'https://ci.example.org/buildbot/#/builders/29099/builds/104','w-docs','llvm','build',1,104,'https://github.com/llvm/llvm-project/pull/104','Change 104','llvm',NULL,NULL);
INSERT INTO "reports" VALUES(3,'127.0.0.1:44571/buildbot/','slow',3,1772537400,'http://127.0.0.1:44571/buildbot/#/builders/2/builds/3','w-slow',NULL,'build',0,0,NULL,NULL,'','http://127.0.0.1:44571/buildbot/#/builders/2/builds/3/steps/0/logs/stdio',NULL);
INSERT INTO "reports" VALUES(4,'127.0.0.1:44571/buildbot/','linux',3,1772568600,'http://127.0.0.1:44571/buildbot/#/builders/1/builds/3','w-linux',NULL,'build',0,0,NULL,NULL,'','http://127.0.0.1:44571/buildbot/#/builders/1/builds/3/steps/0/logs/stdio',NULL);
CREATE TABLE request_changes (request INTEGER NOT NULL REFERENCES requests ON DELETE CASCADE, position INTEGER NOT NULL, removes INTEGER NOT NULL, rule INTEGER NOT NULL, filter TEXT, format TEXT, every TEXT, at TEXT, timezone TEXT, alert INTEGER NOT NULL DEFAULT 0, PRIMARY KEY (request, position)) WITHOUT ROWID;
CREATE TABLE requests (id INTEGER PRIMARY KEY AUTOINCREMENT, address TEXT NOT NULL, expires INTEGER NOT NULL);
CREATE TABLE rules (recipient INTEGER NOT NULL REFERENCES recipients ON DELETE CASCADE, number INTEGER NOT NULL, filter TEXT NOT NULL, floor INTEGER NOT NULL, alert INTEGER NOT NULL DEFAULT 0, PRIMARY KEY (recipient, number)) WITHOUT ROWID;
INSERT INTO "rules" VALUES(1,1,'--author ada',1772409600,1);
INSERT INTO "rules" VALUES(2,1,'--author bo',1772409600,1);
INSERT INTO "rules" VALUES(3,1,'--builder slow',1772409600,0);
INSERT INTO "rules" VALUES(4,1,'',1772409600,0);
CREATE TABLE sent (message_id TEXT PRIMARY KEY, address TEXT NOT NULL, time INTEGER NOT NULL, in_doubt INTEGER NOT NULL, bounced INTEGER NOT NULL DEFAULT 0) WITHOUT ROWID;
INSERT INTO "sent" VALUES('alert.3b35974b12472e291e137127@example.org','bo@example.org',1772526000,0,0);
INSERT INTO "sent" VALUES('alert.44024cc74ba7ffe0d5cc71b2@example.org','ada@example.org',1772569200,0,0);
INSERT INTO "sent" VALUES('alert.7a30b65408c39639e0e5d730@example.org','bo@example.org',1772529600,0,0);
INSERT INTO "sent" VALUES('digest.20260304T0000Z.450936555080d97043c7f7b2@example.org','commits@example.org',1772582700,0,0);
INSERT INTO "sent" VALUES('digest.20260304T0000Z.5a7b7f5692493ccb1bdca4f4@example.org','ada@example.org',1772582700,0,0);
INSERT INTO "sent" VALUES('digest.20260304T0000Z.77a1b00c381dcd42f9316eb5@example.org','bo@example.org',1772582700,0,0);
CREATE TABLE set_aside (serial INTEGER PRIMARY KEY AUTOINCREMENT, mail_key TEXT NOT NULL UNIQUE, time INTEGER NOT NULL, subject TEXT NOT NULL, problem TEXT NOT NULL, source TEXT, lossy INTEGER NOT NULL, mail BLOB NOT NULL);
CREATE TABLE site_changes (key TEXT, time INTEGER);
CREATE TABLE sources (name TEXT PRIMARY KEY, url TEXT NOT NULL, cursor TEXT, first_try INTEGER NOT NULL, last_read INTEGER, last_report INTEGER, problem TEXT, problem_code INTEGER, last_try INTEGER, skipped INTEGER);
INSERT INTO "sources" VALUES('llvm','/proc/self/cwd/list.mbox','[cursor]
owner=9bcbbb589d75c598
[file]
since=0
count=5
last=2998
end=3399
mark=2203496134
covered=3399
fingerprint=1442335035
size=3399
changed=1798729456989732
complete=1
',1772518800,1772582700,1772582700,NULL,4,1772582700,0);
CREATE TABLE test_changes (path TEXT NOT NULL, time INTEGER NOT NULL, sha TEXT NOT NULL, project TEXT NOT NULL, PRIMARY KEY (path, time, sha, project)) WITHOUT ROWID;
INSERT INTO "test_changes" VALUES('CodeGen',1772524800,'c8306ae139ac98f432932286151dc0ec55580eca','llvm');
INSERT INTO "test_changes" VALUES('CodeGen',1772528400,'934385f53d1bd0c1b8493e44d0dfd4c8e88a04bb','llvm');
INSERT INTO "test_changes" VALUES('CodeGen/merge.ll',1772524800,'c8306ae139ac98f432932286151dc0ec55580eca','llvm');
INSERT INTO "test_changes" VALUES('CodeGen/merge.ll',1772528400,'934385f53d1bd0c1b8493e44d0dfd4c8e88a04bb','llvm');
CREATE TABLE undated_mails (mail_key TEXT PRIMARY KEY, time INTEGER NOT NULL) WITHOUT ROWID;
CREATE TABLE watch_cursors (master TEXT NOT NULL, since INTEGER NOT NULL, build INTEGER NOT NULL, build_time INTEGER NOT NULL, change INTEGER NOT NULL, change_time INTEGER NOT NULL, asked INTEGER NOT NULL, answered INTEGER NOT NULL, problem TEXT);
INSERT INTO "watch_cursors" VALUES('127.0.0.1:44571/buildbot/',1772346000,9,1772568300,6,1772568060,1772582700,1772582700,NULL);
CREATE TABLE watched (recipient INTEGER NOT NULL REFERENCES recipients ON DELETE CASCADE, pr INTEGER NOT NULL, time INTEGER NOT NULL, PRIMARY KEY (recipient, pr)) WITHOUT ROWID;
INSERT INTO "watched" VALUES(1,101,1772582400);
INSERT INTO "watched" VALUES(4,101,1772582400);
CREATE INDEX copies_by_key ON copies (mail_key);
CREATE INDEX causes_by_id ON causes (id, time, report);
CREATE INDEX set_aside_by_time ON set_aside (time);
CREATE INDEX commits_by_pr ON commits (pr);
CREATE INDEX mentions_by_sha ON mentions (sha);
CREATE INDEX outbox_by_recipient ON outbox (recipient);
CREATE INDEX sent_by_time ON sent (time);
CREATE INDEX reports_by_build ON reports (master, builder, number);
CREATE INDEX reports_by_time ON reports (time);
CREATE INDEX reports_by_pr ON reports (pr, time);
CREATE INDEX commits_by_time ON commits (time);
CREATE INDEX commits_by_title ON commits (title, time);
CREATE INDEX red_recoveries ON recoveries (report) WHERE state = 'red';
CREATE INDEX logins_by_address ON pull_facts (address COLLATE NOCASE, login COLLATE NOCASE) WHERE login NOT NULL;
CREATE INDEX logins_by_name ON pull_facts (name COLLATE NOCASE, login COLLATE NOCASE) WHERE login NOT NULL;
CREATE INDEX proposals_by_pr ON proposals (pr);
CREATE INDEX builds_by_builder ON builds (builder_id, started, number);
CREATE INDEX failed_builds_by_builder ON failed_builds (builder, green_url);
CREATE INDEX failed_builds_by_position ON failed_builds (position, base);
CREATE INDEX unread_builds ON failed_builds (id) WHERE unread;
CREATE INDEX refusals_by_time ON refusals (time);
CREATE INDEX alerts_by_recipient ON alerts (recipient);
CREATE TRIGGER alert_causes_insert AFTER insert ON causes BEGIN DELETE FROM alert_mark WHERE since NOT NULL; END;
CREATE TRIGGER alert_reports_update AFTER update ON reports BEGIN DELETE FROM alert_mark WHERE since NOT NULL; END;
CREATE TRIGGER alert_recoveries_insert AFTER insert ON recoveries BEGIN DELETE FROM alert_mark WHERE since NOT NULL; END;
CREATE TRIGGER alert_recoveries_update AFTER update ON recoveries BEGIN DELETE FROM alert_mark WHERE since NOT NULL; END;
CREATE TRIGGER alert_commits_insert AFTER insert ON commits BEGIN DELETE FROM alert_mark WHERE since NOT NULL; END;
CREATE TRIGGER alert_pull_facts_insert AFTER insert ON pull_facts WHEN EXISTS (SELECT 1 FROM reports WHERE pr = new.pr AND pr != 0) BEGIN DELETE FROM alert_mark WHERE since NOT NULL; END;
CREATE TRIGGER alert_changes_insert AFTER insert ON changes BEGIN DELETE FROM alert_mark WHERE since NOT NULL; END;
CREATE TRIGGER alert_failed_builds_update AFTER update ON failed_builds BEGIN DELETE FROM alert_mark WHERE since NOT NULL; END;
CREATE TRIGGER alert_repeats_insert AFTER insert ON repeats BEGIN DELETE FROM alert_mark WHERE since NOT NULL; END;
CREATE TRIGGER alert_repeats_update AFTER update ON repeats BEGIN DELETE FROM alert_mark WHERE since NOT NULL; END;
CREATE TRIGGER alert_build_links_insert AFTER insert ON build_links BEGIN DELETE FROM alert_mark WHERE since NOT NULL; END;
CREATE TRIGGER alert_rules_insert AFTER insert ON rules BEGIN DELETE FROM alert_mark WHERE since NOT NULL; END;
CREATE TRIGGER alert_rules_update AFTER update ON rules BEGIN DELETE FROM alert_mark WHERE since NOT NULL; END;
CREATE TRIGGER site_reports_insert AFTER insert ON reports BEGIN INSERT INTO site_changes SELECT 'report ' || new.serial, NULL UNION ALL SELECT 'report on ' || new.pr, NULL UNION ALL SELECT 'a report', new.time UNION ALL SELECT 'a report with no PR', new.time WHERE new.pr = 0; END;
CREATE TRIGGER site_reports_update AFTER update ON reports BEGIN INSERT INTO site_changes SELECT 'report ' || old.serial, NULL UNION ALL SELECT 'report on ' || old.pr, NULL UNION ALL SELECT 'a report', old.time UNION ALL SELECT 'a report with no PR', old.time WHERE old.pr = 0; INSERT INTO site_changes SELECT 'report ' || new.serial, NULL UNION ALL SELECT 'report on ' || new.pr, NULL UNION ALL SELECT 'a report', new.time UNION ALL SELECT 'a report with no PR', new.time WHERE new.pr = 0; END;
CREATE TRIGGER site_reports_delete AFTER delete ON reports BEGIN INSERT INTO site_changes SELECT 'report ' || old.serial, NULL UNION ALL SELECT 'report on ' || old.pr, NULL UNION ALL SELECT 'a report', old.time UNION ALL SELECT 'a report with no PR', old.time WHERE old.pr = 0; END;
CREATE TRIGGER site_causes_insert AFTER insert ON causes BEGIN INSERT INTO site_changes SELECT 'report ' || new.report, NULL UNION ALL SELECT 'cause ' || new.id, new.time; END;
CREATE TRIGGER site_causes_update AFTER update ON causes BEGIN INSERT INTO site_changes SELECT 'report ' || old.report, NULL UNION ALL SELECT 'cause ' || old.id, old.time; INSERT INTO site_changes SELECT 'report ' || new.report, NULL UNION ALL SELECT 'cause ' || new.id, new.time; END;
CREATE TRIGGER site_causes_delete AFTER delete ON causes BEGIN INSERT INTO site_changes SELECT 'report ' || old.report, NULL UNION ALL SELECT 'cause ' || old.id, old.time; END;
CREATE TRIGGER site_report_mails_insert AFTER insert ON report_mails BEGIN INSERT INTO site_changes SELECT 'report ' || new.report, NULL; END;
CREATE TRIGGER site_report_mails_update AFTER update ON report_mails BEGIN INSERT INTO site_changes SELECT 'report ' || old.report, NULL; INSERT INTO site_changes SELECT 'report ' || new.report, NULL; END;
CREATE TRIGGER site_report_mails_delete AFTER delete ON report_mails BEGIN INSERT INTO site_changes SELECT 'report ' || old.report, NULL; END;
CREATE TRIGGER site_people_insert AFTER insert ON people BEGIN INSERT INTO site_changes SELECT 'report ' || new.report, NULL; END;
CREATE TRIGGER site_people_update AFTER update ON people BEGIN INSERT INTO site_changes SELECT 'report ' || old.report, NULL; INSERT INTO site_changes SELECT 'report ' || new.report, NULL; END;
CREATE TRIGGER site_people_delete AFTER delete ON people BEGIN INSERT INTO site_changes SELECT 'report ' || old.report, NULL; END;
CREATE TRIGGER site_recoveries_insert AFTER insert ON recoveries BEGIN INSERT INTO site_changes SELECT 'report ' || new.report, NULL; END;
CREATE TRIGGER site_recoveries_update AFTER update ON recoveries BEGIN INSERT INTO site_changes SELECT 'report ' || old.report, NULL; INSERT INTO site_changes SELECT 'report ' || new.report, NULL; END;
CREATE TRIGGER site_recoveries_delete AFTER delete ON recoveries BEGIN INSERT INTO site_changes SELECT 'report ' || old.report, NULL; END;
CREATE TRIGGER site_full_logs_insert AFTER insert ON full_logs BEGIN INSERT INTO site_changes SELECT 'report ' || new.report, NULL; END;
CREATE TRIGGER site_full_logs_update AFTER update ON full_logs BEGIN INSERT INTO site_changes SELECT 'report ' || old.report, NULL; INSERT INTO site_changes SELECT 'report ' || new.report, NULL; END;
CREATE TRIGGER site_full_logs_delete AFTER delete ON full_logs BEGIN INSERT INTO site_changes SELECT 'report ' || old.report, NULL; END;
CREATE TRIGGER site_commits_insert AFTER insert ON commits BEGIN INSERT INTO site_changes SELECT '#' || new.pr, NULL UNION ALL SELECT key, NULL FROM proposals WHERE pr = new.pr UNION ALL SELECT substr(new.sha, 1, 7), NULL UNION ALL SELECT 'title ' || new.title, NULL UNION ALL SELECT 'a commit', new.time; END;
CREATE TRIGGER site_commits_update AFTER update ON commits BEGIN INSERT INTO site_changes SELECT '#' || old.pr, NULL UNION ALL SELECT key, NULL FROM proposals WHERE pr = old.pr UNION ALL SELECT substr(old.sha, 1, 7), NULL UNION ALL SELECT 'title ' || old.title, NULL UNION ALL SELECT 'a commit', old.time; INSERT INTO site_changes SELECT '#' || new.pr, NULL UNION ALL SELECT key, NULL FROM proposals WHERE pr = new.pr UNION ALL SELECT substr(new.sha, 1, 7), NULL UNION ALL SELECT 'title ' || new.title, NULL UNION ALL SELECT 'a commit', new.time; END;
CREATE TRIGGER site_commits_delete AFTER delete ON commits BEGIN INSERT INTO site_changes SELECT '#' || old.pr, NULL UNION ALL SELECT key, NULL FROM proposals WHERE pr = old.pr UNION ALL SELECT substr(old.sha, 1, 7), NULL UNION ALL SELECT 'title ' || old.title, NULL UNION ALL SELECT 'a commit', old.time; END;
CREATE TRIGGER site_mentions_insert AFTER insert ON mentions BEGIN INSERT INTO site_changes SELECT new.key, NULL; END;
CREATE TRIGGER site_mentions_update AFTER update ON mentions BEGIN INSERT INTO site_changes SELECT old.key, NULL; INSERT INTO site_changes SELECT new.key, NULL; END;
CREATE TRIGGER site_mentions_delete AFTER delete ON mentions BEGIN INSERT INTO site_changes SELECT old.key, NULL; END;
CREATE TRIGGER site_proposals_insert AFTER insert ON proposals BEGIN INSERT INTO site_changes SELECT new.key, NULL; END;
CREATE TRIGGER site_proposals_update AFTER update ON proposals BEGIN INSERT INTO site_changes SELECT old.key, NULL; INSERT INTO site_changes SELECT new.key, NULL; END;
CREATE TRIGGER site_proposals_delete AFTER delete ON proposals BEGIN INSERT INTO site_changes SELECT old.key, NULL; END;
CREATE TRIGGER site_pull_facts_insert AFTER insert ON pull_facts BEGIN INSERT INTO site_changes SELECT '#' || new.pr, NULL UNION ALL SELECT key, NULL FROM proposals WHERE pr = new.pr UNION ALL SELECT 'person ' || lower(new.name), NULL WHERE new.login NOT NULL AND NOT EXISTS (SELECT 1 FROM pull_facts WHERE name = new.name COLLATE NOCASE AND login = new.login COLLATE NOCASE AND name IS new.name AND address IS new.address AND rowid != new.rowid) UNION ALL SELECT 'person ' || lower(new.address), NULL WHERE new.login NOT NULL AND NOT EXISTS (SELECT 1 FROM pull_facts WHERE address = new.address COLLATE NOCASE AND login = new.login COLLATE NOCASE AND name IS new.name AND address IS new.address AND rowid != new.rowid); END;
CREATE TRIGGER site_pull_facts_update AFTER update ON pull_facts BEGIN INSERT INTO site_changes SELECT '#' || old.pr, NULL UNION ALL SELECT key, NULL FROM proposals WHERE pr = old.pr UNION ALL SELECT 'person ' || lower(old.name), NULL WHERE old.login NOT NULL AND NOT EXISTS (SELECT 1 FROM pull_facts WHERE name = old.name COLLATE NOCASE AND login = old.login COLLATE NOCASE AND name IS old.name AND address IS old.address AND rowid != old.rowid) UNION ALL SELECT 'person ' || lower(old.address), NULL WHERE old.login NOT NULL AND NOT EXISTS (SELECT 1 FROM pull_facts WHERE address = old.address COLLATE NOCASE AND login = old.login COLLATE NOCASE AND name IS old.name AND address IS old.address AND rowid != old.rowid); INSERT INTO site_changes SELECT '#' || new.pr, NULL UNION ALL SELECT key, NULL FROM proposals WHERE pr = new.pr UNION ALL SELECT 'person ' || lower(new.name), NULL WHERE new.login NOT NULL AND NOT EXISTS (SELECT 1 FROM pull_facts WHERE name = new.name COLLATE NOCASE AND login = new.login COLLATE NOCASE AND name IS new.name AND address IS new.address AND rowid != new.rowid) UNION ALL SELECT 'person ' || lower(new.address), NULL WHERE new.login NOT NULL AND NOT EXISTS (SELECT 1 FROM pull_facts WHERE address = new.address COLLATE NOCASE AND login = new.login COLLATE NOCASE AND name IS new.name AND address IS new.address AND rowid != new.rowid); END;
CREATE TRIGGER site_pull_facts_delete AFTER delete ON pull_facts BEGIN INSERT INTO site_changes SELECT '#' || old.pr, NULL UNION ALL SELECT key, NULL FROM proposals WHERE pr = old.pr UNION ALL SELECT 'person ' || lower(old.name), NULL WHERE old.login NOT NULL AND NOT EXISTS (SELECT 1 FROM pull_facts WHERE name = old.name COLLATE NOCASE AND login = old.login COLLATE NOCASE AND name IS old.name AND address IS old.address AND rowid != old.rowid) UNION ALL SELECT 'person ' || lower(old.address), NULL WHERE old.login NOT NULL AND NOT EXISTS (SELECT 1 FROM pull_facts WHERE address = old.address COLLATE NOCASE AND login = old.login COLLATE NOCASE AND name IS old.name AND address IS old.address AND rowid != old.rowid); END;
CREATE TRIGGER site_pull_events_insert AFTER insert ON pull_events BEGIN INSERT INTO site_changes SELECT '#' || new.pr, NULL UNION ALL SELECT key, NULL FROM proposals WHERE pr = new.pr; END;
CREATE TRIGGER site_pull_events_update AFTER update ON pull_events BEGIN INSERT INTO site_changes SELECT '#' || old.pr, NULL UNION ALL SELECT key, NULL FROM proposals WHERE pr = old.pr; INSERT INTO site_changes SELECT '#' || new.pr, NULL UNION ALL SELECT key, NULL FROM proposals WHERE pr = new.pr; END;
CREATE TRIGGER site_pull_events_delete AFTER delete ON pull_events BEGIN INSERT INTO site_changes SELECT '#' || old.pr, NULL UNION ALL SELECT key, NULL FROM proposals WHERE pr = old.pr; END;
CREATE TRIGGER site_changes_insert AFTER insert ON changes BEGIN INSERT INTO site_changes SELECT substr(new.sha, 1, 7), NULL; END;
CREATE TRIGGER site_changes_update AFTER update ON changes BEGIN INSERT INTO site_changes SELECT substr(old.sha, 1, 7), NULL; INSERT INTO site_changes SELECT substr(new.sha, 1, 7), NULL; END;
CREATE TRIGGER site_changes_delete AFTER delete ON changes BEGIN INSERT INTO site_changes SELECT substr(old.sha, 1, 7), NULL; END;
CREATE TRIGGER site_failed_builds_insert AFTER insert ON failed_builds BEGIN INSERT INTO site_changes SELECT 'report ' || new.report, NULL UNION ALL SELECT '#' || pr, NULL FROM changes JOIN commits USING (sha) WHERE new.report NOT NULL AND new.base > 0 AND position > new.base AND position <= new.position; END;
CREATE TRIGGER site_failed_builds_update AFTER update OF report, base, position, green_position, projects ON failed_builds BEGIN INSERT INTO site_changes SELECT 'report ' || old.report, NULL UNION ALL SELECT '#' || pr, NULL FROM changes JOIN commits USING (sha) WHERE old.report NOT NULL AND old.base > 0 AND position > old.base AND position <= old.position; INSERT INTO site_changes SELECT 'report ' || new.report, NULL UNION ALL SELECT '#' || pr, NULL FROM changes JOIN commits USING (sha) WHERE new.report NOT NULL AND new.base > 0 AND position > new.base AND position <= new.position; END;
CREATE TRIGGER site_failed_builds_delete AFTER delete ON failed_builds BEGIN INSERT INTO site_changes SELECT 'report ' || old.report, NULL UNION ALL SELECT '#' || pr, NULL FROM changes JOIN commits USING (sha) WHERE old.report NOT NULL AND old.base > 0 AND position > old.base AND position <= old.position; END;
CREATE TRIGGER site_repeats_insert AFTER insert ON repeats BEGIN INSERT INTO site_changes SELECT 'report ' || new.report, NULL; END;
CREATE TRIGGER site_repeats_update AFTER update ON repeats BEGIN INSERT INTO site_changes SELECT 'report ' || old.report, NULL; INSERT INTO site_changes SELECT 'report ' || new.report, NULL; END;
CREATE TRIGGER site_repeats_delete AFTER delete ON repeats BEGIN INSERT INTO site_changes SELECT 'report ' || old.report, NULL; END;
CREATE TRIGGER site_build_links_insert AFTER insert ON build_links BEGIN INSERT INTO site_changes SELECT new.build, NULL; END;
CREATE TRIGGER site_build_links_update AFTER update ON build_links BEGIN INSERT INTO site_changes SELECT old.build, NULL; INSERT INTO site_changes SELECT new.build, NULL; END;
CREATE TRIGGER site_build_links_delete AFTER delete ON build_links BEGIN INSERT INTO site_changes SELECT old.build, NULL; END;
CREATE TRIGGER site_builders_insert AFTER insert ON builders BEGIN INSERT INTO site_changes SELECT 'builder ' || new.name, NULL; END;
CREATE TRIGGER site_builders_update AFTER update OF ended, red_since, green_revision, green_time ON builders BEGIN INSERT INTO site_changes SELECT 'builder ' || old.name, NULL; INSERT INTO site_changes SELECT 'builder ' || new.name, NULL; END;
CREATE TRIGGER site_builders_delete AFTER delete ON builders BEGIN INSERT INTO site_changes SELECT 'builder ' || old.name, NULL; END;
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('reports',4);
INSERT INTO "sqlite_sequence" VALUES('recipients',4);
INSERT INTO "sqlite_sequence" VALUES('changes',6);
INSERT INTO "sqlite_sequence" VALUES('outbox',7);
COMMIT;
