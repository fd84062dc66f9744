SETTINGS = "/fights/bridge/settings"


def test_the_title_is_changed(gm):
    page = gm.open(SETTINGS).press("Сохранить", "#general", title="Калинов  мост")
    assert (page.text("h1"), page.text("#general [role=status]")) == ("Калинов мост", "Сохранено.")
