package com.example.values;

import static java.util.Comparator.comparing;
import static java.util.Comparator.reverseOrder;

import com.example.exchange.Recipe;
import com.example.exchange.Type;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.DataInputBuffer;
import org.apache.hadoop.io.Text;

/** Classes that have changed over time, and those that look for the end of their record. */
final class Evolving {
  private Evolving() {}

  private static int left(DataInput in) throws IOException {
    return ((DataInputBuffer) in).available();
  }

  /** It is written as its own version was, and compared whatever that is. */
  record Visit(int version, byte weight, long user, short shard, Text page, String referrer) {
    static final Comparator<Visit> ORDER =
        comparing(Visit::weight, reverseOrder())
            .thenComparing(Visit::user)
            .thenComparing(Visit::page)
            .thenComparing(Visit::referrer, Wire.nullFirst());
    static final Type<Visit> TYPE = new Type<>(Visit::of, (out, v) -> v.write(out), Visit::read, ORDER);

    static Visit of(Recipe r) {
      int version = 1 + r.nextInt();
      int weight = version >= 2 ? 6 + r.nextInt() : 7;
      long user = r.nextLong();
      return new Visit(
          version,
          (byte) weight,
          user == 0 ? r.nextLong() : user,
          version <= 2 ? r.nextShort() : 0,
          new Text(r.nextString()),
          version >= 3 && r.nextBoolean() ? r.nextString() : null);
    }

    static Visit read(DataInput in) throws IOException {
      int version = in.readByte();
      return new Visit(
          version,
          version >= 2 ? in.readByte() : 7,
          version >= 3 ? in.readLong() : in.readInt(),
          version <= 2 ? in.readShort() : 0,
          version >= 4 ? new Text(Wire.readBytes(in, in.readShort())) : Wire.readText(in),
          version >= 3 && in.readBoolean() ? in.readUTF() : null);
    }

    void write(DataOutput out) throws IOException {
      out.writeByte(version);
      if (version >= 2) {
        out.writeByte(weight);
      }
      if (version >= 3) {
        out.writeLong(user);
      } else {
        out.writeInt((int) user);
        out.writeShort(shard);
      }
      if (version >= 4) {
        out.writeShort(page.getLength());
        out.write(page.copyBytes());
      } else {
        page.write(out);
      }
      if (version >= 3) {
        out.writeBoolean(referrer != null);
        if (referrer != null) {
          out.writeUTF(referrer);
        }
      }
    }

    @Override
    public boolean equals(Object other) {
      return other instanceof Visit visit && ORDER.compare(this, visit) == 0;
    }

    @Override
    public int hashCode() {
      return Wire.hash(weight, user, page, referrer);
    }
  }

  record Segment(int format, Text name, double boost) {
    static final Comparator<Segment> ORDER = comparing(Segment::name).thenComparing(Segment::boost);
    static final Type<Segment> TYPE =
        new Type<>(Segment::of, (out, v) -> v.write(out), Segment::read, ORDER);

    static Segment of(Recipe r) {
      int format = -1 - r.nextInt();
      Text name = new Text(format <= -2 ? r.nextString() : "");
      return new Segment(format, name, format >= -2 ? r.nextFloat() : r.nextDouble());
    }

    static Segment read(DataInput in) throws IOException {
      int format = in.readInt();
      Text name = format <= -2 ? Wire.readText(in) : new Text();
      return new Segment(format, name, format >= -2 ? in.readFloat() : in.readDouble());
    }

    void write(DataOutput out) throws IOException {
      out.writeInt(format);
      if (format <= -2) {
        name.write(out);
      }
      if (format >= -2) {
        out.writeFloat((float) boost);
      } else {
        out.writeDouble(boost);
      }
    }

    @Override
    public boolean equals(Object other) {
      return other instanceof Segment segment && ORDER.compare(this, segment) == 0;
    }

    @Override
    public int hashCode() {
      return Wire.hash(name, boost);
    }
  }

  record Extended(byte id, Text note, Long time) {
    static final Type<Extended> TYPE =
        new Type<>(
            Extended::of,
            (out, v) -> v.write(out),
            in ->
                new Extended(
                    in.readByte(),
                    left(in) > 0 ? Wire.readText(in) : null,
                    left(in) > 0 ? in.readLong() : null),
            comparing(Extended::id)
                .thenComparing(Extended::note, Wire.nullFirst())
                .thenComparing(Extended::time, Wire.nullFirst()));

    static Extended of(Recipe r) {
      byte id = r.nextByte();
      Text note = r.nextBoolean() ? new Text(r.nextString()) : null;
      return new Extended(id, note, note != null && r.nextBoolean() ? r.nextLong() : null);
    }

    void write(DataOutput out) throws IOException {
      out.writeByte(id);
      if (note != null) {
        note.write(out);
      }
      if (time != null) {
        out.writeLong(time);
      }
    }

    @Override
    public int hashCode() {
      return Wire.hash(id, note, time);
    }
  }

  record ByteTail(boolean flag, BytesWritable rest) {
    static final Type<ByteTail> TYPE =
        new Type<>(
            r -> new ByteTail(r.nextBoolean(), Fields.BYTES.build().apply(r)),
            (out, v) -> {
              out.writeBoolean(v.flag);
              out.write(v.rest.copyBytes());
            },
            in -> new ByteTail(in.readBoolean(), new BytesWritable(Wire.readBytes(in, left(in)))),
            comparing(ByteTail::flag).thenComparing(ByteTail::rest));

    @Override
    public int hashCode() {
      return Wire.hash(flag, rest);
    }
  }

  record ShortTail(boolean flag, List<Short> rest) {
    static final Type<ShortTail> TYPE =
        new Type<>(
            r -> new ShortTail(r.nextBoolean(), r.nextList(Recipe::nextShort)),
            (out, v) -> {
              out.writeBoolean(v.flag);
              for (short element : v.rest) {
                out.writeShort(element);
              }
            },
            in -> {
              ShortTail tail = new ShortTail(in.readBoolean(), new ArrayList<>());
              while (left(in) > 0) {
                tail.rest.add(in.readShort());
              }
              return tail;
            },
            comparing(ShortTail::flag).thenComparing(ShortTail::rest, Wire.listOrder()));

    @Override
    public int hashCode() {
      return Wire.hash(flag, rest);
    }
  }
}
