from . import generate

for path, source in generate().items():
    path.write_text(source)
