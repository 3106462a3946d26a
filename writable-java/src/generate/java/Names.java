
private static final Self[] all = values();

private final Text text;

Self(String text) {
  this.text = new Text(text);
}

public void write(DataOutput out) throws IOException {
  text.write(out);
}

public static Self read(DataInput in) throws IOException {
  return of(readInto(new Text(), in));
}

static Self of(Text text) throws IOException {
  for (Self constant : all) {
    if (constant.text.equals(text)) {
      return constant;
    }
  }
  throw new IOException("no constant is named " + text);
}
