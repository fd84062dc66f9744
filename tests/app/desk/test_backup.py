import json
import sqlite3
from contextlib import closing
from io import BytesIO
from threading import Event, Thread
from zipfile import ZipFile

import pytest
from playwright.sync_api import expect

from roundkeeper.config.load import load_config
from roundkeeper.desk.server import serving, token_of
from roundkeeper.setup.backup import restoring
from roundkeeper.worker import sweep
from tests.app.desk.browsing import PHONE, click
from tests.app.desk.latin import latin_on
from tests.app.desk.visitor import ROUND, TOKEN, Visitor, desk_for
from tests.app.own_rules import BOOK
from tests.app.table import ROSTER, accepted, codes, run_in_process, stored_rows

SETTINGS = "/fights/bridge/settings"


def download(gm):
    with gm.client.get("/backup/download") as response:
        assert response.headers["Content-Disposition"].endswith(".zip")
        return response.data


def look(gm, data, path="/backup"):
    return gm.open(path).press("Посмотреть, что в копии", backup=data)


def restore(gm, data):
    page = look(gm, data).press("Восстановить")
    assert "Копия восстановлена" in page.text("[role=status]"), page.text()
    return page


def members(data):
    with ZipFile(BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def packed(files):
    with ZipFile(target := BytesIO(), "w") as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return target.getvalue()


def with_manifest(files, /, **changes):
    return packed(files | {"backup.json": json.dumps(json.loads(files["backup.json"]) | changes)})


def files_of(folder):
    kept = (path for path in folder.rglob("*") if path.is_file() and not path.parent.name.endswith(".locks"))
    return {path: path.read_bytes() for path in kept}


def query(table, sql):
    with closing(sqlite3.connect(table.folder / "roundkeeper.db")) as db:
        return db.execute(sql).fetchall()


@pytest.fixture
def new_file(tmp_path_factory):
    return tmp_path_factory.mktemp("new") / "config.toml"


def test_a_backup_has_the_game_and_no_credential(table, gm):
    site = table.url.replace("//", "//gm:hunter2@")
    table.configure(rooms=[f"{site}/game/abcde/rooms/{table.room}?sid=0123456789abcdef0123"])
    table.post("Бьорн", "Атакую Клаву", 9)
    table.poll()
    table.board.end_sessions()
    old_session = json.loads(query(table, "SELECT state FROM sessions")[0][0])["cookies"]["dm_session"]
    table.poll()
    table.settings["notify"] = ["tgram://123456789:live-token/42", "env:PHONE"]
    table.configure()
    table.file.write_text("# пароль hunter2\n" + table.file.read_text(encoding="utf-8"), encoding="utf-8")
    token = token_of(load_config(table.file))
    everything = b"".join(members(download(gm)).values())
    secrets = [
        table.board.password,
        old_session,
        *table.board.sessions,
        token,
        "live-token",
        "hunter2",
        "0123456789abc",
    ]
    assert [secret for secret in secrets if secret.encode() in everything] == []
    game = [query(table, "SELECT secret FROM fights")[0][0], "Атакую Клаву", "env:PHONE", ROSTER]
    assert [one for one in game if one.encode() not in everything] == []


def test_an_empty_desk_takes_a_backup_with_files_from_outside(table, gm, new_file, tmp_path_factory, monkeypatch):
    outside = tmp_path_factory.mktemp("outside")
    (outside / "бойцы.csv").write_bytes(ROSTER.encode("cp1251"))
    (outside / "summary.j2").write_text("Свои итоги", encoding="utf-8")
    (outside / "passwords.txt").write_text("hunter2")
    (table.folder / "мои.toml").write_text(BOOK, encoding="utf-8")
    table.settings |= {"database": "data/game.db", "notify": [table.url.replace("http", "json")]}
    table.configure(roster=str(outside / "бойцы.csv"), templates=str(outside))
    table.post("Бьорн", "Атакую Клаву", 9)
    table.run("poll")
    data, before = download(gm), files_of(outside)
    monkeypatch.delenv("DM_PASSWORD")
    newcomer = Visitor(desk_for(new_file))
    page = newcomer.open("/").follow("Восстановить из копии").press("Посмотреть", backup=data)
    assert ("появится" in page.text("#fights"), new_file.exists()) == (True, False)
    assert ["Пароль от форума" in page.text("#again"), "уведомлений" in page.text("#again")] == [True, True]
    assert latin_on(page.html, ["bridge", table.board.login]) == []
    page = page.press("Восстановить").follow("Войти").press("Войти", password=table.board.password)
    assert "атака → Клава" in page.text("#fighters")
    assert "Свои итоги" in newcomer.open("/fights/bridge/draft").text()
    assert (files_of(outside), b"hunter2" in b"".join(files_of(new_file.parent).values())) == (before, False)
    assert (new_file.parent / "мои.toml").read_text(encoding="utf-8") == BOOK


def test_restoring_keeps_this_machines_credentials_and_can_be_taken_back(table, gm):
    table.post("Бьорн", "Атакую Клаву", 9)
    table.poll()
    data, token = download(gm), token_of(load_config(table.file))
    table.rule("void", "Бьорн")
    table.settings |= {"desk": {"port": 9000}, "notify": ["env:PHONE"]}
    table.settings["fights"]["ford"] = table.fight | {"rooms": [table.board.add_room()]}
    table.configure()
    table.write_roster(ROSTER + "Ян;Юг;yan;9+;0;0\n")
    sessions = query(table, "SELECT * FROM sessions")
    page = look(gm, data, SETTINGS)
    assert "пропадёт" in page.text("#fights")
    assert "Ничего:" in page.text("#again")
    page.press("Восстановить")
    page.press("Восстановить")
    config = load_config(table.file)
    assert (list(config.fights), config.desk.port, config.notify) == (["bridge"], 9000, ["env:PHONE"])
    assert (token_of(config), query(table, "SELECT * FROM sessions")) == (token, sessions)
    assert accepted(table.status()) == [("Бьорн", "attack", "Клава")]
    (kept,) = (table.folder / "before-restore").iterdir()
    assert "Ян" in (kept / "files" / "bridge.csv").read_text(encoding="utf-8")
    gm.open(SETTINGS).press("Посмотреть", within=".list").press("Восстановить")
    assert (list(load_config(table.file).fights), accepted(table.status())) == (["bridge", "ford"], [])


def test_fighters_and_options_in_the_config_come_back_as_they_were(table, gm, new_file):
    fighters = [{"name": name, "coolness": 8, "aliases": ['"Кот"']} for name in ("Бьорн", "Клава")]
    table.configure(roster=None, fighters=fighters, options={"conduct": False}, title="Мост", reminders=["6h"])
    restore(Visitor(desk_for(new_file)), download(gm))
    assert load_config(new_file).fights == load_config(table.file).fights


def test_a_bad_file_gets_one_message_and_changes_nothing(table, gm, monkeypatch):
    table.poll()
    data = download(gm)
    files, before = members(data), files_of(table.folder)
    database = files["roundkeeper.db"]
    for bad, told in [
        (b"", "Это не резервная копия"),
        (ROSTER.encode(), "Это не резервная копия"),
        (packed({"photo.jpg": "?"}), "Это не резервная копия"),
        (data[: len(data) // 2], "повреждён"),
        (data[:900] + bytes(40) + data[940:], "повреждён"),
        (packed(files | {"roundkeeper.db": database[:8192]}), "повреждён"),
        (packed(files | {"config.toml": "["}), "повреждён"),
        (with_manifest(files, files=["lost.csv"]), "повреждён"),
        (with_manifest(files, format=2), "более новой версией"),
        (packed(files | {"roundkeeper.db": database[:63] + b"\x63" + database[64:]}), "более новой версией"),
        *((with_manifest(files | {name: ""}, files=[name]), "пути") for name in ("../a.csv", "/a.csv", "a.py")),
        (packed(files | {"config.toml": files["config.toml"].replace(b"bridge.csv", b"../a.csv")}), "пути"),
    ]:
        page = look(gm, bad)
        assert (page.status, told in page.alert) == (400, True), page.alert
    monkeypatch.setattr("roundkeeper.setup.backup.reading.LARGEST_DATABASE", 1000)
    assert "слишком велика" in look(gm, data).alert
    monkeypatch.setattr("roundkeeper.desk.pages.backup.LARGEST_UPLOAD", 2 * 2**20)
    assert "предел — 1 МБ" in look(gm, bytes(3 * 2**20)).alert
    assert files_of(table.folder) == before


def test_a_backup_may_be_larger_than_other_requests_and_packed_again(table, gm):
    files = {f"Копия/{name}": data for name, data in members(download(gm)).items()}
    restore(gm, packed(files | {"__MACOSX/junk": bytes(18 * 2**20)}))


def test_a_link_that_leads_out_of_the_folder_is_not_followed(table, gm, new_file, tmp_path_factory):
    (table.folder / "lists").mkdir()
    (table.folder / "bridge.csv").rename(table.folder / "lists" / "bridge.csv")
    table.configure(roster="lists/bridge.csv")
    (new_file.parent / "lists").symlink_to(tmp_path_factory.mktemp("outside"))
    assert "некуда положить" in look(Visitor(desk_for(new_file)), download(gm)).alert


def test_what_changed_after_the_preview_is_not_replaced_unseen(table, gm):
    table.everyone_passes()
    table.poll()
    page = look(gm, download(gm))
    table.approve()
    refused = page.press("Восстановить")
    assert ("бои изменились" in refused.alert, "Итоги раунда 1 вышли позже" in refused.text()) == (True, True)
    assert table.status()["round"] == 2


@pytest.mark.parametrize("crashes", [False, True])
def test_a_restore_that_stops_halfway_leaves_everything_as_it_was(table, gm, monkeypatch, crashes):
    table.poll()
    data = download(gm)
    (table.folder / "bridge.csv").rename(table.folder / "other.csv")
    table.configure(roster="other.csv", title="Мост")
    table.poll()
    config, rows = table.file.read_bytes(), stored_rows(table)
    with monkeypatch.context() as patched:
        patched.setattr(restoring, "copy_whole", lambda *_: (table.folder / "gone").stat())
        if crashes:
            patched.setattr(restoring, "settle", lambda file: None)
            patched.setattr(restoring.shutil, "rmtree", lambda *_, **__: None)
        assert look(gm, data).press("Восстановить").status == 409
    assert (table.file.read_bytes() != config) == crashes
    assert table.status()["title"] == "Мост"
    assert (table.file.read_bytes(), stored_rows(table), (table.folder / "bridge.csv").exists()) == (
        config,
        rows,
        False,
    )


def test_a_pass_that_began_before_the_restore_does_not_bring_the_old_config_back(table, gm):
    table.post("Бьорн", "Атакую Клаву", 9)
    table.poll()
    data, rows = download(gm), stored_rows(table)
    table.settings["fights"]["ford"] = dict(table.fight)
    table.configure(start=table.clock().replace(day=2))
    stale = load_config(table.file)
    restore(gm, data)
    assert sweep.sweep(stale, list(stale.fights)) == {}
    assert stored_rows(table) == rows


def test_a_restore_waits_for_the_poll_that_is_under_way(table, gm, monkeypatch):
    table.poll()
    page, is_polling, may_end, order = look(gm, download(gm)), Event(), Event(), []
    prepare, replace, lock = sweep.prepare, restoring._replace, restoring.fight_lock
    monkeypatch.setattr(
        sweep, "prepare", lambda fight: (is_polling.set(), may_end.wait(), prepare(fight), order.append("poll"))
    )
    monkeypatch.setattr(restoring, "fight_lock", lambda *args: (may_end.set(), lock(*args))[1])
    monkeypatch.setattr(restoring, "_replace", lambda *args: (order.append("restore"), replace(*args)))
    poll = Thread(target=sweep.sweep, args=(load_config(table.file), ["bridge"]))
    poll.start()
    is_polling.wait()
    page.press("Восстановить")
    poll.join()
    assert order[:2] == ["poll", "restore"]


def approved_and_unsent(table):
    table.everyone_passes()
    table.board.rooms[table.room].locked = True
    assert table.approve().status == 1
    table.board.rooms[table.room].locked = False


@pytest.mark.parametrize("since", ["sent", "withdrawn", "replaced"])
def test_a_backups_approval_is_never_sent(table, gm, since):
    approved_and_unsent(table)
    data = download(gm)
    if since != "sent":
        table.ok("approve", "bridge", "--cancel")
    if since == "replaced":
        table.rule("void", "Бьорн")
        table.approve()
    table.poll()
    on_forum = table.summaries()
    restore(gm, data)
    table.clock.advance(hours=1)
    table.poll()
    status = table.poll()
    assert (table.summaries(), status["round"]) == (on_forum, 2 if since == "sent" else 1)
    if since != "sent":
        assert table.approve().status == (since == "replaced")
    assert len(table.summaries()) == 1


def test_a_backups_approval_can_be_withdrawn_before_any_poll(table, gm):
    approved_and_unsent(table)
    restore(gm, download(gm))
    table.ok("approve", "bridge", "--cancel")
    assert (table.poll()["state"], table.summaries()) == ("ready", [])


def test_rounds_published_since_the_backup_are_not_published_again(table, gm):
    table.configure(auto_approve=True)
    table.poll()
    data = download(gm)
    for _ in range(2):
        table.everyone_passes()
        table.poll()
    assert "Итоги раундов 1, 2 вышли позже" in restore(gm, data).text()
    assert "unknown_marker" in codes(table.poll())
    assert table.status()["round"] == 1
    # Each approval finds its summary on the forum.
    assert (table.approve().status, table.approve().status) == (0, 0)
    assert (table.poll()["round"], len(table.summaries())) == (3, 2)


def test_a_round_that_the_gm_ended_in_their_own_words_does_not_approve_itself(table, gm):
    table.everyone_passes()
    table.poll()
    data = members(download(gm))
    table.ok("close", "bridge", "--at", (table.gm_post("Все стоят."), table.poll())[0])
    table.configure(auto_approve=True)
    restore(gm, packed(data | {"config.toml": table.file.read_bytes()}))
    assert (table.poll()["state"], table.summaries()) == ("ready", [])


def test_a_reminder_that_went_after_the_backup_does_not_go_again(table, gm):
    table.configure(reminders=["47h"])
    table.poll()
    data = download(gm)
    table.clock.advance(minutes=70)
    table.poll()
    table.board.delete(*(post.id for post in table.board.posts(table.room)))
    restore(gm, data)
    table.poll()
    assert table.board.posts(table.room) == []


def test_a_post_that_may_still_land_holds_a_restore_back(table, gm):
    table.poll()
    data = download(gm)
    approved_and_unsent(table)
    with closing(sqlite3.connect(table.folder / "roundkeeper.db")) as db, db:
        db.execute("UPDATE copies SET held = 1")
    assert "может выйти дважды" in look(gm, data).alert


def test_the_commands_mend_a_damaged_database(table, tmp_path_factory):
    table.post("Бьорн", "Атакую Клаву", 9)
    table.poll()
    folder = tmp_path_factory.mktemp("backups")
    table.ok("backup", folder)
    (file,) = folder.iterdir()
    (table.folder / "roundkeeper.db").write_bytes(b"damage" * 999)
    assert table.run("backup", table.file).status == 2
    assert run_in_process("--config", table.file, "restore", file, typed="нет\n").status == 1
    assert "before-restore" in table.ok("restore", file, "--yes")
    assert accepted(table.poll()) == [("Бьорн", "attack", "Клава")]
    assert b"damage" * 999 in files_of(table.folder / "before-restore").values()


def test_moving_to_a_new_machine_in_a_browser(table, address, page, new_file):
    table.post("Бьорн", "Атакую Клаву", 9)
    table.poll()
    page.set_viewport_size(PHONE)
    page.goto(f"{address}?token={TOKEN}")
    page.goto(address + SETTINGS[1:])
    with page.expect_download() as downloading:
        click(page, "Скачать копию")
    with serving(desk_for(new_file), 0) as other:
        page.goto(other)
        click(page, "Восстановить из копии")
        page.set_input_files("[name=backup]", downloading.value.path())
        click(page, "Посмотреть, что в копии")
        click(page, "Восстановить")
        expect(page.get_by_role("status")).to_have_text("Копия восстановлена.")
        page.goto(other + ROUND[1:])
        expect(page.locator("#fighters")).to_contain_text("атака → Клава")
