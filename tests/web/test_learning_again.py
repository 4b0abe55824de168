def test_emptying_the_exclusions_keeps_what_was_switched_off(served, owner):
    served.extract("subject-inversion", corpus="other", lemmas=False, exclude=".*Gender")
    owner.post("/study?study=subject-inversion&corpus=other")
    settings = served.run("subject-inversion", corpus="other").settings
    assert (settings.lemmas, list(settings.exclude)) == (False, [])
