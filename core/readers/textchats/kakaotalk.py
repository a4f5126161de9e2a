"""KakaoTalk's "Export chat", in Korean and English: text from phones and Windows, and CSV from the Mac."""

import re
from collections.abc import Iterator
from dataclasses import replace

from likeness.core.readers.csvfiles import header_with
from likeness.core.readers.export import ExportFile
from likeness.core.readers.formats import table
from likeness.core.readers.options import ReadOptions
from likeness.core.readers.protocol import SYSTEM, Entry, Item, Skip
from likeness.core.readers.textchats.blocks import cleaned
from likeness.core.readers.textchats.chat import app_reader, generated
from likeness.core.readers.textchats.layout import Layout

GROUP_NEWS = (
    r".{1,300}님[이을] (?:들어왔|나갔|초대했|초대하였|내보냈)습니다\..{0,200}|채팅방 관리자가 메시지를 가렸습니다\."
    r"|.{1,100}님[이으]로?.{0,60}(?:방장|부방장).{0,30}습니다\.|메시지가 삭제되었습니다\."
    r"|.{1,100} (?:joined|left) this chatroom\.|This message (?:has been|was) hidden by .{1,60}"
)
INVITATION = r"(?!I |We )(?:[^\sa-z]\S{0,30} ){1,3}invited (?:[^\sa-z]\S{0,30} |and ){0,60}[^\sa-z]\S{0,30}\."
PHONE = Layout(
    opening=r"(?:Talk_.{0,60}|(?:KakaoTalk Chats with )?{title}(?: 님과 카카오톡 대화| 카카오톡 대화"
    r"|(?: with)? KakaoTalk Chats)?){end}\n(?:저장한 날짜|Date Saved) ?: ",
    message=(r"{moment}, {name} :(?: |$)",),
    day=r"(?P<day>\d{4}년 \d\d?월 \d\d?일 .요일|[MTWFS][a-z]{2,5}day, (?:\w{3,9} \d\d?,|\d\d? \w{3,9}) \d{4}){end}"
    "|{moment}{end}",
    aside=r"{moment}[,:] ",
    owner=("회원님", "you", "You"),
    placeholders=r"사진(?: \d+장)?|동영상|이모티콘|음성메시지|파일: .+|<(?:사진|동영상) 읽지 않음>"
    r"|Photo|\d+ photos|Video|Emoticons?|Voice Note|File: .+\.\w{2,5}|[0-9a-f]{32,64}\.\w{3,4}",
    deletions=r"삭제된 메시지입니다\.?|메시지가 삭제되었습니다\.|This message (?:has been|was) deleted\.",
    notices=r"(?:보이스톡|페이스톡|Voice Call|Video Call) (?:해요\.?|취소|부재중|응답없음|[\d:]+)|샵검색: .+",
    is_distinct=True,
)
WINDOWS = replace(
    PHONE,
    message=(r"\[{name}\] \[{clock}\](?: |$)",),
    day=r"-{5,30} ?{day} ?-{5,30}{end}",
    aside=rf"(?:{GROUP_NEWS}|{INVITATION}){{end}}",
    owner=(),
)
MAC = replace(PHONE, notices=f"{PHONE.notices}|{GROUP_NEWS}")
MAC_ROW = re.compile(r'^Date,User,Message\n[\d :-]{19},"|[가-힣]', re.MULTILINE)


def _is_from_a_mac(file: ExportFile) -> bool:
    """Other tables have these columns too, and in them "Photo" is a word like any other."""
    if not (header_with(file, "date", "user", "message") and table.recognises(file)):
        return False
    return "kakaotalk" in file.basename.lower() or bool(MAC_ROW.search(cleaned(file.head)))


def _read_table(file: ExportFile, options: ReadOptions) -> Iterator[Item]:
    for item in table.read(file, options):
        if isinstance(item, Entry) and (reason := generated(item.text, MAC) if item.speaker else SYSTEM):
            yield Skip(reason, item.line)
        else:
            yield item


reader = app_reader("kakaotalk", PHONE, WINDOWS)
mac = replace(table.reader, name="kakaotalk-csv", recognises=_is_from_a_mac, read=_read_table, rank=45)
