from miner import jit


def test_the_cache_key_follows_imported_modules(monkeypatch):
    source = jit._source

    def key_after_editing(edited):
        monkeypatch.setattr(jit, "_source", lambda module: source(module) + b"\n#" * (module == edited))
        jit._fingerprint.cache_clear()
        return jit._fingerprint("miner.detection.kinds")

    keys = [key_after_editing(name) for name in ("miner.syntax.tag", "miner.training.hillclimb", None)]
    assert keys[0] != keys[1] == keys[2]
