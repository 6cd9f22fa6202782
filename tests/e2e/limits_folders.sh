#!/usr/bin/env bash
# The limits of docs/limits.md on folders, archives, workbooks and a trace's records.
# shellcheck source=tests/support/limits.sh
source "$(dirname "$0")/../support/limits.sh"

deep=deep$(repeat 15 /d)
mkdir -p "$deep/d"
cp $dump "$deep"
exits 0 capped inspect deep
mv "$deep/fabric.ibnetdiscover" "$deep/d"
refuses "$deep/d: lies deeper than the limit of 16 folders" capped inspect deep

tar cf 1.tar $dump
for depth in 2 3 4; do tar cf $depth.tar $((depth - 1)).tar; done
exits 0 capped inspect 3.tar
refuses "1.tar: lies deeper than the limit of 3 archives" capped inspect 4.tar

# Four members of 1 GiB are within the limit, but not together with an archive around them.
truncate -s 1G a b c d e
tar cSf five.tar a b c d e
refuses "five.tar: unpacks to more than the limit of 4 GiB" capped inspect five.tar
tar cSf four.tar a b c d
tar cf outer.tar four.tar
refuses "outer.tar/four.tar: unpacks to more than the limit of 4 GiB" capped inspect outer.tar

python3 - <<'END'
import gzip, hashlib, os, struct, tarfile, zipfile

MIB = 1 << 20
open("bomb.gz", "wb").write(gzip.compress(b" " * MIB) * 16000)  # gzip streams may be joined

def header(name, size):
    member = tarfile.TarInfo(name)
    member.size = size
    return member.tobuf()

open("boastful.tar", "wb").write(header("a", 5 << 30))
open("crowd.tar", "wb").write(header("a", 0) * 20001)

os.mkdir("crowd")
for i in range(100001):
    if i % 10000 == 0:
        open(f"crowd/{i}", "w").close()
    else:
        os.link(f"crowd/{i - i % 10000}", f"crowd/{i}")

def workbook(path, write_sheet):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as book:
        book.writestr("xl/workbook.xml", '<w><sheet name="s" id="1"/></w>')
        book.writestr("xl/_rels/workbook.xml.rels", '<r><Relationship Id="1" Target="s.xml"/></r>')
        with book.open("xl/s.xml", "w") as sheet:
            write_sheet(sheet)

workbook("deep.xlsx", lambda sheet: sheet.write(b"<a>" * 300 + b"</a>" * 300))
workbook("entities.xlsx", lambda sheet: sheet.write(b'<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>'))
workbook("bomb.xlsx", lambda sheet: sheet.write(b" " * 100))
book = bytearray(open("bomb.xlsx", "rb").read())
for mark, offset in (b"PK\3\4", 22), (b"PK\1\2", 24):
    struct.pack_into("<I", book, book.rindex(mark) + offset, 513 * MIB)
open("bomb.xlsx", "wb").write(book)

label = struct.pack("<5I", 0x184D2A50, 16, 2, 2 * MIB, 256 * MIB + 1)
check = hashlib.sha256(label + struct.pack("<Q", 16)).digest()[:4]
open("bomb.trace", "wb").write(b"\x89IBTWIN\0" + struct.pack("<2I", 1, 0xFFFFFFFE) + label + check)
END

refuses "crowd: takes the sources past the limit of 100,000 files" capped inspect crowd
refuses "crowd.tar: holds more than the limit of 20,000 members" capped inspect crowd.tar
refuses "bomb.gz: its member 'bomb' is larger than the limit of 1 GiB" capped inspect bomb.gz
refuses "boastful.tar: its member 'a' is larger than the limit of 1 GiB" capped inspect boastful.tar
refuses "bomb.xlsx: unpacks to more than the limit of 512 MiB" capped inspect bomb.xlsx
refuses "deep.xlsx: xl/s.xml is nested deeper than the limit of 256 levels" capped inspect deep.xlsx
refuses "declares a document type" capped inspect entities.xlsx
refuses "the record at byte 16 is past the limit of 256 MiB" capped inspect bomb.trace
