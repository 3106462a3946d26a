// RawOrder
/** Orders encoded keys as {@code compareTo} does, without decoding them. */
public static final class RawOrder extends WritableComparator {
  public RawOrder() {
    super(Self.class);
  }

  @Override
  public int compare(byte[] a, int startA, int lengthA, byte[] b, int startB, int lengthB) {
    try {
      return Self.compare(new Cursor(a, startA, lengthA), new Cursor(b, startB, lengthB));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}

static {
  WritableComparator.define(Self.class, new RawOrder());
}
// require
private static void require(boolean holds, String problem) throws IOException {
  if (!holds) {
    throw new IOException(problem);
  }
}
// within
private static long within(long number, long least, long most) throws IOException {
  if (number < least || number > most) {
    throw new IOException(number + " is not from " + least + " to " + most);
  }
  return number;
}
// knownVersion
private static long knownVersion(long version, long least, long most) throws IOException {
  if (version < least || version > most) {
    throw new IOException("the version is " + version + ", not from " + least + " to " + most);
  }
  return version;
}
// toCount
private static int toCount(long count, int least) throws IOException {
  return (int) within(count, least, Integer.MAX_VALUE);
}
// expect
private static void expect(DataInput in, int... bytes) throws IOException {
  for (int expected : bytes) {
    require(in.readUnsignedByte() == expected, "a constant has the wrong value");
  }
}
// remaining
/** This class looks for the end of its record, so its input must hold that record alone. */
private static int remaining(DataInput in) throws IOException {
  if (in instanceof Cursor) {
    return ((Cursor) in).end - ((Cursor) in).at;
  }
  require(in instanceof InputStream, "the input does not say where the record ends");
  return ((InputStream) in).available();
}
// readInto
private static <T extends Writable> T readInto(T value, DataInput in) throws IOException {
  if (value instanceof Configurable) {
    ((Configurable) value).setConf(Defaults.CONFIGURATION);
  }
  value.readFields(in);
  return value;
}

private static final class Defaults {
  static final Configuration CONFIGURATION = new Configuration(false);
}
// readInstance
private static Writable readInstance(String name, DataInput in) throws IOException {
  try {
    Class<?> type = Class.forName(name, false, Self.class.getClassLoader());
    require(Writable.class.isAssignableFrom(type), name + " is not a Writable");
    return type == NullWritable.class
        ? NullWritable.get()
        : readInto(WritableFactories.newInstance(type.asSubclass(Writable.class)), in);
  } catch (ClassNotFoundException e) {
    throw new IOException(e);
  }
}
// readBytes
/** The array grows as bytes arrive, so that a false count allocates little. */
private static byte[] readBytes(DataInput in, int count) throws IOException {
  byte[] bytes = new byte[Math.min(count, 1 << 16)];
  in.readFully(bytes);
  while (bytes.length < count) {
    int filled = bytes.length;
    bytes = Arrays.copyOf(bytes, (int) Math.min(count, 2L * filled));
    in.readFully(bytes, filled, bytes.length - filled);
  }
  return bytes;
}
// readSizes
private static List<Integer> readSizes(DataInput in) throws IOException {
  List<Integer> sizes = new ArrayList<>();
  for (int rows = toCount(in.readInt(), 0); rows > 0; rows--) {
    sizes.add(toCount(in.readInt(), 0));
  }
  return sizes;
}
// readVarint
private static long readVarint(DataInput in, int bits) throws IOException {
  long number = 0;
  for (int shift = 0; shift < bits; shift += 7) {
    long group = in.readUnsignedByte();
    number |= (group & 0x7f) << shift;
    if (group < 0x80) {
      require(bits - shift >= 7 || group >> bits - shift == 0, "a varint is too large");
      return number;
    }
  }
  throw new IOException("a varint is too long");
}
// writeVarint
private static void writeVarint(DataOutput out, long number) throws IOException {
  for (; (number & ~0x7fL) != 0; number >>>= 7) {
    out.writeByte((int) number | 0x80);
  }
  out.writeByte((int) number);
}
// zigzag
private static long zigzag(long number) {
  return number << 1 ^ number >> 63;
}
// unzigzag
private static long unzigzag(long number) {
  return number >>> 1 ^ -(number & 1);
}
// toModifiedUtf8
private static byte[] toModifiedUtf8(String text) throws IOException {
  DataOutputBuffer out = new DataOutputBuffer();
  for (char unit : text.toCharArray()) {
    if (unit >= 0x800) {
      out.write(0xe0 | unit >> 12);
      out.write(0x80 | unit >> 6 & 0x3f);
    } else if (unit >= 0x80 || unit == 0) {
      out.write(0xc0 | unit >> 6);
    }
    out.write(unit >= 0x80 || unit == 0 ? 0x80 | unit & 0x3f : unit);
  }
  return bytesOf(out);
}
// fromModifiedUtf8
private static String fromModifiedUtf8(byte[] bytes) throws IOException {
  StringBuilder text = new StringBuilder();
  for (Cursor in = new Cursor(bytes, 0, bytes.length); in.at < in.end; ) {
    int first = in.readUnsignedByte();
    int unit = first < 0x80 ? first : first & (first < 0xe0 ? 0x1f : 0x0f);
    require(first < 0x80 || first >= 0xc0 && first < 0xf0, "a string is malformed");
    for (int more = first < 0x80 ? 0 : first < 0xe0 ? 1 : 2; more > 0; more--) {
      unit = unit << 6 | (int) within(in.readUnsignedByte(), 0x80, 0xbf) & 0x3f;
    }
    text.append((char) unit);
  }
  return text.toString();
}
// bytesOf
private static byte[] bytesOf(DataOutputBuffer buffer) {
  return Arrays.copyOf(buffer.getData(), buffer.getLength());
}
// encode
private interface Encoder {
  void write(DataOutput out) throws IOException;
}

private static byte[] encode(Encoder encoder) {
  try (DataOutputBuffer buffer = new DataOutputBuffer()) {
    encoder.write(buffer);
    return bytesOf(buffer);
  } catch (IOException e) {
    throw new UncheckedIOException(e);
  }
}
// compress
private static byte[] compress(DataOutputBuffer plain) throws IOException {
  DataOutputBuffer packed = new DataOutputBuffer();
  try (DeflaterOutputStream deflater = new DeflaterOutputStream(packed)) {
    plain.writeTo(deflater);
  }
  return bytesOf(packed);
}
// decompress
private static Cursor decompress(byte[] packed) throws IOException {
  DataOutputBuffer plain = new DataOutputBuffer();
  IOUtils.copyBytes(new InflaterInputStream(new ByteArrayInputStream(packed)), plain, 4096, true);
  return new Cursor(plain.getData(), 0, plain.getLength());
}
// writeElement
private static void writeElement(DataOutput out, DataOutputBuffer element, int end)
    throws IOException {
  require(
      element.getLength() > 0 && element.getData()[0] != (byte) end,
      "an element would be read as the end of its list");
  out.write(element.getData(), 0, element.getLength());
}
// Peekable
/** An input that can take back the byte that it read last. */
private static final class Peekable extends DataInputStream {
  private Peekable(DataInput source) {
    super(new PushbackInputStream(new InputStream() {
      @Override
      public int read() throws IOException {
        return source.readUnsignedByte();
      }

      @Override
      public int read(byte[] to, int start, int count) throws IOException {
        source.readFully(to, start, count);
        return count;
      }

      @Override
      public int available() throws IOException {
        return remaining(source);
      }
    }));
  }

  static DataInput of(DataInput in) {
    return in instanceof Cursor || in instanceof Peekable ? in : new Peekable(in);
  }

  /** Moves past the next byte only if it is the expected one. */
  static boolean takeIf(DataInput in, int expected) throws IOException {
    int next = in.readUnsignedByte();
    if (next != expected && in instanceof Cursor) {
      ((Cursor) in).at--;
    } else if (next != expected) {
      ((PushbackInputStream) ((Peekable) in).in).unread(next);
    }
    return next == expected;
  }
}
// newestThatFits
private interface Attempt {
  void pass(Cursor ahead, long version) throws IOException;
}

/** A stream cannot be read ahead, so its records are taken to have the newest version. */
private static long newestThatFits(
    DataInput in, long newest, long oldest, boolean endsRecord, Attempt attempt) {
  Cursor record;
  if (in instanceof Cursor) {
    record = (Cursor) in;
  } else if (in instanceof DataInputBuffer) {
    DataInputBuffer buffer = (DataInputBuffer) in;
    int start = buffer.getPosition();
    record = new Cursor(buffer.getData(), start, buffer.getLength() - start);
  } else {
    return newest;
  }
  long step = oldest < newest ? -1 : 1;
  for (long version = newest; version != oldest + step; version += step) {
    Cursor ahead = new Cursor(record.bytes, record.at, record.end - record.at);
    try {
      attempt.pass(ahead, version);
      if (!endsRecord || ahead.at == ahead.end) {
        return version;
      }
    } catch (IOException | RuntimeException misfit) {
      continue;
    }
  }
  return newest;
}
// writeUuid
private static void writeUuid(DataOutput out, UUID uuid) throws IOException {
  out.writeLong(uuid.getMostSignificantBits());
  out.writeLong(uuid.getLeastSignificantBits());
}
// readSqoopTimestamp
private static Instant readSqoopTimestamp(DataInput in) throws IOException {
  long seconds = Math.floorDiv(in.readLong(), 1000L);
  return Instant.ofEpochSecond(seconds, within(in.readInt(), 0, 999_999_999));
}
// writeSqoopTimestamp
private static void writeSqoopTimestamp(DataOutput out, Instant time) throws IOException {
  out.writeLong(time.toEpochMilli());
  out.writeInt(time.getNano());
}
// readSqoopDecimal
private static BigDecimal readSqoopDecimal(DataInput in) throws IOException {
  int scale = in.readInt();
  return in.readBoolean()
      ? BigDecimal.valueOf(in.readLong(), scale)
      : new BigDecimal(new BigInteger(Text.readString(in)), scale);
}
// writeSqoopDecimal
private static void writeSqoopDecimal(DataOutput out, BigDecimal number) throws IOException {
  BigInteger digits = number.unscaledValue();
  long small = digits.longValue();
  boolean isSmall = digits.bitLength() < 64 && small != Long.MIN_VALUE && small != Long.MAX_VALUE;
  out.writeInt(number.scale());
  out.writeBoolean(isSmall);
  if (isSmall) {
    out.writeLong(small);
  } else {
    Text.writeString(out, digits.toString());
  }
}
// reverseNineDigits
private static int reverseNineDigits(int digits) {
  int reversed = 0;
  for (int i = 0; i < 9; i++, digits /= 10) {
    reversed = 10 * reversed + digits % 10;
  }
  return reversed;
}
// readHiveTimestamp
private static Instant readHiveTimestamp(DataInput in) throws IOException {
  int low = in.readInt();
  int nanos = low < 0 ? WritableUtils.readVInt(in) : 0;
  long high = nanos < 0 ? WritableUtils.readVLong(in) : 0;
  long seconds = high << 31 | low & Integer.MAX_VALUE;
  return Instant.ofEpochSecond(seconds, reverseNineDigits(nanos < 0 ? ~nanos : nanos));
}
// writeHiveTimestamp
private static void writeHiveTimestamp(DataOutput out, Instant time) throws IOException {
  int low = (int) time.getEpochSecond() & Integer.MAX_VALUE;
  long high = time.getEpochSecond() >> 31;
  int nanos = reverseNineDigits(time.getNano());
  out.writeInt(nanos == 0 && high == 0 ? low : low | Integer.MIN_VALUE);
  if (high != 0) {
    WritableUtils.writeVInt(out, ~nanos);
    WritableUtils.writeVLong(out, high);
  } else if (nanos != 0) {
    WritableUtils.writeVInt(out, nanos);
  }
}
// asHiveDecimal
private static BigDecimal asHiveDecimal(BigDecimal number) {
  BigDecimal shortest = number.stripTrailingZeros();
  return shortest.scale() < 0 ? shortest.setScale(0) : shortest;
}
// readHiveDecimal
private static BigDecimal readHiveDecimal(DataInput in) throws IOException {
  int scale = WritableUtils.readVInt(in);
  byte[] digits = readBytes(in, toCount(WritableUtils.readVInt(in), 1));
  return new BigDecimal(new BigInteger(digits), scale);
}
// writeHiveDecimal
private static void writeHiveDecimal(DataOutput out, BigDecimal number) throws IOException {
  if (number.scale() < 0 || number.scale() > 38 || number.precision() > 38) {
    number = asHiveDecimal(number);
  }
  require(number.scale() <= 38 && number.precision() <= 38, "a decimal has over 38 digits");
  byte[] digits = number.unscaledValue().toByteArray();
  WritableUtils.writeVInt(out, number.scale());
  WritableUtils.writeVInt(out, digits.length);
  out.write(digits);
}
// compareNullable
private static <T> int compareNullable(T a, T b, Comparator<T> order) {
  return a == null || b == null ? Boolean.compare(a != null, b != null) : order.compare(a, b);
}
// compareLists
private static <T> int compareLists(List<T> a, List<T> b, Comparator<T> elements) {
  Iterator<T> x = a.iterator();
  Iterator<T> y = b.iterator();
  while (x.hasNext() && y.hasNext()) {
    int order = elements.compare(x.next(), y.next());
    if (order != 0) {
      return order;
    }
  }
  return Integer.compare(a.size(), b.size());
}
// compareBytes
private static int compareBytes(byte[] a, byte[] b) {
  return WritableComparator.compareBytes(a, 0, a.length, b, 0, b.length);
}
// compareRuns
private static int compareRuns(Cursor a, int m, Cursor b, int n) throws IOException {
  return WritableComparator.compareBytes(a.bytes, a.take(m), m, b.bytes, b.take(n), n);
}
// compareModifiedUtf8
/** The bytes have the order of {@code String.compareTo}, but for NUL, which starts with C0. */
private static int compareModifiedUtf8(Cursor a, int m, Cursor b, int n) throws IOException {
  int i = a.take(m);
  int j = b.take(n);
  for (int k = 0, common = Math.min(m, n); k < common; k++) {
    int x = a.bytes[i + k] & 0xff;
    int y = b.bytes[j + k] & 0xff;
    if (x != y) {
      return (x == 0xc0 ? 0 : x) - (y == 0xc0 ? 0 : y);
    }
  }
  return m - n;
}
// compareAsUtf16
/** In UTF-16, the characters that start with EE or EF come after those of four bytes. */
private static int compareAsUtf16(Cursor a, int m, Cursor b, int n) throws IOException {
  int i = a.take(m);
  int j = b.take(n);
  for (int k = 0, common = Math.min(m, n); k < common; k++) {
    int x = a.bytes[i + k] & 0xff;
    int y = b.bytes[j + k] & 0xff;
    if (x != y) {
      return (x >> 1 == 0x77 ? x + 16 : x) - (y >> 1 == 0x77 ? y + 16 : y);
    }
  }
  return m - n;
}
// hashList
private static <T> int hashList(List<T> list, ToIntFunction<T> elements) {
  int hash = 1;
  for (T element : list) {
    hash = 31 * hash + elements.applyAsInt(element);
  }
  return hash;
}
// byContents
/** A value that compares, hashes and prints by its contents, which an array does not. */
private static Object byContents(Object value) {
  List<Object> parts = new ArrayList<>();
  if (value instanceof byte[]) {
    return new BytesWritable((byte[]) value);
  } else if (value instanceof Optional) {
    parts.add(byContents(((Optional<?>) value).orElse(null)));
  } else if (value instanceof Entry) {
    Entry<?, ?> entry = (Entry<?, ?>) value;
    return new SimpleEntry<>(byContents(entry.getKey()), byContents(entry.getValue()));
  } else if (value instanceof List) {
    ((List<?>) value).forEach(element -> parts.add(byContents(element)));
  } else {
    return value;
  }
  return parts;
}
// same
private static boolean same(Object a, Object b) {
  return Objects.equals(byContents(a), byContents(b));
}
// hashOf
private static int hashOf(Object value) {
  return Objects.hashCode(byContents(value));
}
// show
private static String show(Object value) {
  return String.valueOf(byContents(value));
}
// Cursor
/** A place in encoded bytes. */
private static final class Cursor implements DataInput {
  final byte[] bytes;
  final int end;
  int at;

  Cursor(byte[] bytes, int start, int length) {
    this.bytes = bytes;
    at = start;
    end = start + length;
  }

  /** Moves past some bytes, and returns where they start. */
  int take(int count) throws IOException {
    if (count > end - at) {
      throw new EOFException();
    }
    return (at += count) - count;
  }

  public void readFully(byte[] to) throws IOException {
    readFully(to, 0, to.length);
  }

  public void readFully(byte[] to, int start, int count) throws IOException {
    System.arraycopy(bytes, take(count), to, start, count);
  }

  public int skipBytes(int count) {
    int skipped = Math.max(0, Math.min(count, end - at));
    at += skipped;
    return skipped;
  }

  public boolean readBoolean() throws IOException {
    return readByte() != 0;
  }

  public byte readByte() throws IOException {
    return bytes[take(1)];
  }

  public int readUnsignedByte() throws IOException {
    return readByte() & 0xff;
  }

  public short readShort() throws IOException {
    return (short) readUnsignedShort();
  }

  public int readUnsignedShort() throws IOException {
    return WritableComparator.readUnsignedShort(bytes, take(2));
  }

  public char readChar() throws IOException {
    return (char) readUnsignedShort();
  }

  public int readInt() throws IOException {
    return WritableComparator.readInt(bytes, take(4));
  }

  public long readLong() throws IOException {
    return WritableComparator.readLong(bytes, take(8));
  }

  public float readFloat() throws IOException {
    return Float.intBitsToFloat(readInt());
  }

  public double readDouble() throws IOException {
    return Double.longBitsToDouble(readLong());
  }

  public String readLine() {
    throw new UnsupportedOperationException();
  }

  public String readUTF() throws IOException {
    return DataInputStream.readUTF(this);
  }
}
