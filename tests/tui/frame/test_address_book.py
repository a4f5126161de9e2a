from support.app import drive, press, screen_text
from support.journeys import dataset_with


def test_an_address_book_is_imported_with_enter_and_names_a_number_in_people(tmp_path):
    dataset = dataset_with(tmp_path, ["Ada: Who rows?", "+44 7700 900123: I do"], read=False)
    (book := tmp_path / "a.vcf").write_text("BEGIN:VCARD\nFN:Ben Roy\nTEL:07700 900123\nEND:VCARD\n")

    async def script(pilot):
        await press(pilot, "2")
        pilot.app.screen.query_one("#path").value = str(book)
        screens = []
        for key in ("enter", "enter", "P"):
            await press(pilot, key)
            screens.append(" ".join(screen_text(pilot.app).split()))
        return screens

    preview, report, people = drive(script, dataset)
    assert "An address book of 1 contact." in preview
    assert "Speakers named 1" in report
    assert "Ben Roy 1 [PHONE_1]" in people
