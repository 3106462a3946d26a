package shapes;

import java.io.*;
import java.util.*;
import org.apache.hadoop.io.*;

/** Ways to write readFields, compareTo and hashCode, in the Java of 2011. */
public class Shapes {
  /** These are only read, so none writes. */
  abstract static class Base implements Writable {
    public void write(DataOutput out) throws IOException { throw new IOException("not written"); }
  }

  abstract static class Key<T> extends Base implements WritableComparable<T> {}

  static class Loops extends Base {
    int[] up; List<String> down = new LinkedList<>(); long[] fromOne; byte[] atLeastOne;
    Set<Short> marked = new HashSet<>(); double[] three = new double[3]; Text[] each;
    public void readFields(DataInput in) throws IOException {
      up = new int[in.readShort()];
      for (int i = 0; i != up.length; i++) up[i] = in.readInt();
      down.clear();
      int n = WritableUtils.readVInt(in);
      while (n-- > 0) down.add(in.readUTF());
      fromOne = new long[n = in.readByte() & 0xff];
      for (int i = 1; i <= n; i++) fromOne[i - 1] = in.readLong();
      atLeastOne = new byte[n = in.readInt()];
      if (n > 0) do { atLeastOne[--n] = in.readByte(); } while (n > 0);
      while (in.readBoolean()) marked.add(in.readShort());
      for (int i = 0; i < three.length; i++) three[i] = in.readDouble();
      each = new Text[in.readInt()];
      for (int i = 0; ; i++) {
        if (i >= each.length) break;
        each[i] = new Text();
        each[i].readFields(in);
      }
    }
  }

  static class Nulls extends Base {
    String name; Integer age; byte[] photo; List<Long> visits; String note;
    public void readFields(DataInput in) throws IOException {
      name = in.readBoolean() ? in.readUTF() : null;
      if (in.readBoolean()) age = null; else age = in.readInt();
      int length = in.readInt();
      if (length < 0) photo = null; else in.readFully(photo = new byte[length]);
      visits = readLongs(in);
      byte[] utf8 = new byte[in.readUnsignedShort()];
      in.readFully(utf8);
      note = new String(utf8, "UTF-8");
    }
    private static List<Long> readLongs(DataInput in) throws IOException {
      int count = in.readShort();
      if (count == -1) return null;
      List<Long> longs = new ArrayList<>();
      for (int i = 0; i < count; i++) longs.add(in.readLong());
      return longs;
    }
  }

  static class Evolved extends Base {
    long id; float weight; String owner; int legacy;
    public void readFields(DataInput in) throws IOException {
      int magic = in.readInt();
      if (magic < 1 || magic > 4) throw new IOException("unknown version " + magic);
      if (in.readShort() != 0x1234) throw new IOException("no marker");
      id = magic >= 3 ? in.readLong() : in.readInt();
      if (magic == 2) legacy = in.readInt();
      if (magic < 2) return;
      setWeight(in.readFloat());
      if (magic > 3) owner = Text.readString(in);
    }
    void setWeight(float weight) { this.weight = weight; }
  }

  static class Flags extends Base {
    int a, b, c, d;
    public void readFields(DataInput in) throws IOException {
      byte flags = in.readByte();
      if ((flags & ~31) != 0) throw new IOException();
      int size = in.readInt();
      if ((flags & 1) != 0 && size > 1) a = in.readInt();
      if ((flags >> 1 & 3) == 2 || size < 0) b = in.readInt();
      if ((flags & 16) == 0) c = in.readInt();
      if (size != 2) d = in.readInt();
    }
  }

  enum Kind { DOT, CIRCLE, BOX }

  static class Switch extends Base {
    int radius, width, height; String label; long big;
    public void readFields(DataInput in) throws IOException {
      switch (Kind.values()[in.readByte()]) {
        case CIRCLE: radius = in.readInt(); break;
        case BOX: width = in.readInt(); height = in.readInt(); break;
        default:
      }
      switch (WritableUtils.readEnum(in, Kind.class)) {
        case DOT: label = in.readUTF(); break;
        case BOX: big = in.readLong(); break;
        default:
      }
    }
  }

  static class Varints extends Base {
    int plain, signed; long wide; int[] sorted;
    public void readFields(DataInput in) throws IOException {
      int value = 0;
      for (int shift = 0; ; shift += 7) {
        int b = in.readUnsignedByte();
        value += (b & 127) << shift;
        if (b < 128) break;
      }
      plain = value;
      int raw = readInt(in);
      signed = (raw >>> 1) ^ -(raw & 1);
      wide = readLong(in);
      sorted = new int[readInt(in)];
      for (int i = 0, sum = 0; i < sorted.length; i++) sorted[i] = sum += readInt(in);
    }
    static int readInt(DataInput in) throws IOException {
      byte b = in.readByte();
      if (b >= 0) return b;
      int value = b & 0x7f;
      for (int shift = 7; (b & 0x80) != 0; shift += 7) value |= ((b = in.readByte()) & 0x7f) << shift;
      return value;
    }
    static long readLong(DataInput in) throws IOException {
      long value = 0;
      for (int shift = 0; shift < 64; shift += 7) {
        byte b = in.readByte();
        value |= (long) (b & 0x7f) << shift;
        if (b >= 0) return value;
      }
      throw new IOException("too long");
    }
  }

  static class Texts extends ArrayWritable { Texts() { super(Text.class); } }

  static class Word extends Text {}

  static class Any extends GenericWritable {
    @SuppressWarnings("unchecked")
    protected Class<? extends Writable>[] getTypes() { return new Class[] {NullWritable.class, Texts.class, Plain.class}; }
  }

  static class Packed extends CompressedWritable {
    String title; int pages;
    protected void readFieldsCompressed(DataInput in) throws IOException { title = in.readUTF(); pages = in.readInt(); }
    protected void writeCompressed(DataOutput out) {}
  }

  static class Pair extends Base {
    final Writable[] parts;
    Pair() { this(new NullWritable[0]); }
    Pair(Writable... parts) { this.parts = parts; }
    public void readFields(DataInput in) throws IOException { for (Writable part : parts) part.readFields(in); }
  }

  /** The nested object is not a new Pair, so it does not have that class's layout. */
  static class Configured extends Base {
    final Pair pair = new Pair(new IntWritable(), new Text());
    final ArrayWritable longs = new ArrayWritable(LongWritable.class);
    public void readFields(DataInput in) throws IOException { pair.readFields(in); longs.readFields(in); }
  }

  static class Header extends Base {
    int count;
    public void readFields(DataInput in) throws IOException { count = in.readInt(); }
  }

  static class Headed extends Base {
    final Header header = new Header(); final Map<UUID, Date> seen = new TreeMap<>(); Text lazy;
    public void readFields(DataInput in) throws IOException {
      header.readFields(in);
      if (lazy == null) lazy = new Text();
      lazy.readFields(in);
      for (int i = 0; i < header.count; i++) seen.put(new UUID(in.readLong(), in.readLong()), new Date(in.readLong()));
    }
  }

  static class Extended extends Base {
    int id; String added;
    public void readFields(DataInput in) throws IOException {
      id = in.readInt();
      try { added = in.readUTF(); } catch (EOFException e) { added = ""; }
    }
  }

  static class Plain extends Key<Plain> {
    long time; String name; byte level; boolean open; double score;
    public void readFields(DataInput in) throws IOException {
      time = in.readLong(); name = in.readUTF(); level = in.readByte(); open = in.readBoolean(); score = in.readDouble();
    }
    public int compareTo(Plain o) {
      if (!name.equals(o.name)) return name.compareTo(o.name);
      if (level != o.level) return o.level - level;
      if (open != o.open) return open ? 1 : -1;
      int order = -Double.compare(score, o.score);
      return order != 0 ? order : time < o.time ? -1 : time == o.time ? 0 : 1;
    }
    public int hashCode() {
      int hash = 7;
      hash = (hash << 5) - hash + (int) (time >>> 32 ^ time);
      hash = 31 * hash + (open ? 1 : 0);
      long bits = Double.doubleToLongBits(score);
      return 31 * (31 * hash + (int) (bits ^ bits >>> 32)) + name.hashCode();
    }
  }

  static class Nested extends Key<Nested> {
    final Text title = new Text(); final Plain plain = new Plain(); final LongWritable count = new LongWritable();
    Kind kind; Float ratio; byte[] digest;
    public void readFields(DataInput in) throws IOException {
      title.readFields(in); plain.readFields(in); count.readFields(in);
      kind = Kind.valueOf(in.readUTF());
      ratio = in.readBoolean() ? in.readFloat() : null;
      in.readFully(digest = new byte[in.readInt()]);
    }
    public int compareTo(Nested o) {
      int order = kind.compareTo(o.kind);
      if (order == 0) order = ratio == null ? (o.ratio == null ? 0 : -1) : o.ratio == null ? 1 : ratio.compareTo(o.ratio);
      if (order == 0) order = title.toString().compareTo(o.title.toString());
      if (order == 0) order = WritableComparator.compareBytes(digest, 0, digest.length, o.digest, 0, o.digest.length);
      return order == 0 ? o.plain.compareTo(plain) : order;
    }
    public int hashCode() { return Objects.hash(title, plain, count, kind.ordinal(), ratio, Arrays.hashCode(digest)); }
  }

  // The bytes of these are known, and their orders or hashes must not be claimed.

  static class Subtracts extends Key<Subtracts> {
    int id;
    public void readFields(DataInput in) throws IOException { id = in.readInt(); }
    public int compareTo(Subtracts o) { return id - o.id; }
    public int hashCode() { return id * id; }
  }

  static class ComparesFloats extends Key<ComparesFloats> {
    float score;
    public void readFields(DataInput in) throws IOException { score = in.readFloat(); }
    public int compareTo(ComparesFloats o) { return score < o.score ? -1 : score > o.score ? 1 : 0; }
    public int hashCode() { return (int) score; }
  }

  static class Changes extends Key<Changes> {
    String name; int id;
    public void readFields(DataInput in) throws IOException { name = in.readUTF().toLowerCase(); id = in.readInt() + 1; }
    public int compareTo(Changes o) { return name.compareTo(o.name); }
    public int hashCode() { return name.hashCode(); }
  }

  static class Sorts extends Key<Sorts> {
    int[] ids;
    public void readFields(DataInput in) throws IOException {
      ids = new int[in.readInt()];
      for (int i = 0; i < ids.length; i++) ids[i] = in.readInt();
      Arrays.sort(ids);
    }
    public int compareTo(Sorts o) {
      for (int i = 0; i < ids.length && i < o.ids.length; i++) if (ids[i] != o.ids[i]) return ids[i] < o.ids[i] ? -1 : 1;
      return Integer.compare(ids.length, o.ids.length);
    }
    public int hashCode() { return Arrays.hashCode(ids); }
  }

  static class SkipsFirst extends Key<SkipsFirst> {
    int[] ids;
    public void readFields(DataInput in) throws IOException {
      ids = new int[in.readInt()];
      for (int i = 0; i < ids.length; i++) ids[i] = in.readInt();
    }
    public int compareTo(SkipsFirst o) {
      for (int i = 1; i < ids.length && i < o.ids.length; i++) if (ids[i] != o.ids[i]) return ids[i] < o.ids[i] ? -1 : 1;
      return Integer.compare(ids.length, o.ids.length);
    }
  }

  // No layout may be claimed for these.

  static class Area extends Base {
    float[] cells;
    public void readFields(DataInput in) throws IOException {
      int rows = in.readInt(), columns = in.readInt();
      cells = new float[rows * columns];
      for (int i = 0; i < cells.length; i++) cells[i] = in.readFloat();
    }
  }

  static class EveryOther extends Base {
    public void readFields(DataInput in) throws IOException { for (int i = 0, n = in.readInt(); i < n; i += 2) in.readInt(); }
  }

  static class OneMore extends Base {
    public void readFields(DataInput in) throws IOException { int n = in.readInt(); do { in.readInt(); } while (--n > 0); }
  }

  static class ByStatic extends Base {
    static boolean wide; String name; long id;
    public void readFields(DataInput in) throws IOException { name = in.readUTF(); id = wide ? in.readLong() : in.readInt(); }
  }

  static class HeaderOnce extends Base {
    boolean started;
    public void readFields(DataInput in) throws IOException { if (!started) in.readInt(); started = true; in.readInt(); }
  }

  static class Serialized extends Base {
    int id;
    public void readFields(DataInput in) throws IOException { id = in.readInt(); new ObjectInputStream((InputStream) in).readInt(); }
  }

  static class BigEndianVarint extends Base {
    int value;
    public void readFields(DataInput in) throws IOException {
      int sum = 0; byte b;
      do { b = in.readByte(); sum = sum << 7 | b & 127; } while (b < 0);
      value = sum;
    }
  }

  static class Retries extends Base {
    long id;
    public void readFields(DataInput in) throws IOException {
      try { id = Long.parseLong(in.readUTF()); } catch (NumberFormatException e) { id = in.readLong(); }
    }
  }

  static class AsksTooEarly extends Base {
    int id; long time;
    public void readFields(DataInput in) throws IOException {
      boolean more = ((InputStream) in).available() > 0;
      id = in.readInt();
      if (more) time = in.readLong();
    }
  }

  static class AsksForEight extends Base {
    long time;
    public void readFields(DataInput in) throws IOException { if (((InputStream) in).available() >= 8) time = in.readLong(); }
  }

  static class Endless extends Base {
    public void readFields(DataInput in) throws IOException { in.readInt(); readFields(in); }
  }

  static class Missing { static int read(DataInput in) throws IOException { return in.readInt(); } }

  static class NeedsMissing extends Base {
    short first; int second;
    public void readFields(DataInput in) throws IOException { first = in.readShort(); second = Missing.read(in); }
  }
}
