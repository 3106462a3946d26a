package com.example.values;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Comparator.comparing;
import static org.apache.hadoop.thirdparty.protobuf.CodedInputStream.decodeZigZag32;
import static org.apache.hadoop.thirdparty.protobuf.CodedInputStream.decodeZigZag64;
import static org.apache.hadoop.thirdparty.protobuf.CodedOutputStream.encodeZigZag32;
import static org.apache.hadoop.thirdparty.protobuf.CodedOutputStream.encodeZigZag64;

import com.example.exchange.Recipe;
import com.example.exchange.Type;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.DataInputBuffer;
import org.apache.hadoop.io.DataOutputBuffer;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.WritableUtils;

/** Classes that write their counts and numbers in ways of their own. */
final class Encoded {
  private Encoded() {}

  record Prefixes(
      Byte id, BytesWritable digest, Text title, String author, String place, List<Long> links,
      List<Short> pages, List<String> tags) {
    static final Type<Prefixes> TYPE =
        new Type<>(
            r ->
                new Prefixes(
                    r.nextBoolean() ? r.nextByte() : null,
                    Fields.BYTES.build().apply(r),
                    r.nextBoolean() ? new Text(r.nextString()) : null,
                    r.nextString(),
                    r.nextString(),
                    r.nextBoolean() ? r.nextList(Recipe::nextLong) : null,
                    r.nextBoolean() ? r.nextList(Recipe::nextShort) : null,
                    r.nextList(Recipe::nextString)),
            (out, v) -> v.write(out),
            Prefixes::read,
            comparing(Prefixes::id, Wire.nullFirst())
                .thenComparing(Prefixes::digest)
                .thenComparing(Prefixes::title, Wire.nullFirst())
                .thenComparing(Prefixes::author)
                .thenComparing(Prefixes::place)
                .thenComparing(Prefixes::links, Wire.listOrder())
                .thenComparing(Prefixes::pages, Wire.listOrder())
                .thenComparing(Prefixes::tags, Wire.listOrder()));

    static Prefixes read(DataInput in) throws IOException {
      Byte id = in.readBoolean() ? null : in.readByte();
      BytesWritable digest = new BytesWritable(Wire.readBytes(in, in.readUnsignedByte()));
      int length = in.readShort();
      Text title = length == -1 ? null : new Text(Wire.readBytes(in, length));
      String author = fromModifiedUtf8(Wire.readBytes(in, Wire.readVarInt(in)));
      String place = new String(Wire.readBytes(in, in.readInt()), UTF_8);
      List<Long> links = Wire.readList(WritableUtils.readVInt(in), () -> WritableUtils.readVLong(in));
      List<Short> pages = Wire.readList(in.readInt(), in::readShort);
      List<String> tags = new ArrayList<>();
      while (in.readBoolean()) {
        tags.add(in.readUTF());
      }
      return new Prefixes(id, digest, title, author, place, links, pages, tags);
    }

    static String fromModifiedUtf8(byte[] bytes) throws IOException {
      DataOutputBuffer utf = new DataOutputBuffer();
      utf.writeShort(bytes.length);
      utf.write(bytes);
      DataInputBuffer in = new DataInputBuffer();
      in.reset(utf.getData(), utf.getLength());
      return in.readUTF();
    }

    void write(DataOutput out) throws IOException {
      out.writeBoolean(id == null);
      if (id != null) {
        out.writeByte(id);
      }
      out.writeByte(digest.getLength());
      out.write(digest.copyBytes());
      out.writeShort(title == null ? -1 : title.getLength());
      out.write(title == null ? new byte[0] : title.copyBytes());

      DataOutputBuffer utf = new DataOutputBuffer();
      utf.writeUTF(author);
      Wire.writeVarInt(out, utf.getLength() - 2);
      out.write(Arrays.copyOfRange(utf.getData(), 2, utf.getLength()));

      WritableUtils.writeString(out, place);
      WritableUtils.writeVInt(out, links == null ? -1 : links.size());
      for (long link : links == null ? List.<Long>of() : links) {
        WritableUtils.writeVLong(out, link);
      }
      out.writeInt(pages == null ? -1 : pages.size());
      for (short page : pages == null ? List.<Short>of() : pages) {
        out.writeShort(page);
      }
      for (String tag : tags) {
        out.writeBoolean(true);
        out.writeUTF(tag);
      }
      out.writeBoolean(false);
    }

    @Override
    public int hashCode() {
      return Wire.hash(id, digest, title, author, place, links, pages, tags);
    }
  }

  record Maps(List<Map.Entry<String, Long>> counts, Map<Long, String> names, Map<Integer, Integer> postings) {
    static final Type<Maps> TYPE =
        Type.of(
            r ->
                new Maps(
                    r.nextList(x -> Map.entry(x.nextString(), x.nextLong())),
                    r.nextBoolean() ? sorted(r.nextList(x -> Map.entry(x.nextLong(), x.nextString()))) : null,
                    sorted(r.nextList(x -> Map.entry(x.nextInt(), x.nextInt())))),
            (out, v) -> v.write(out),
            Maps::read);

    static <K, V> Map<K, V> sorted(List<Map.Entry<K, V>> entries) {
      if (entries == null) {
        return null;
      }
      Map<K, V> map = new TreeMap<>();
      entries.forEach(entry -> map.put(entry.getKey(), entry.getValue()));
      return map;
    }

    static Maps read(DataInput in) throws IOException {
      var counts = Wire.readList(in.readInt(), () -> Map.entry(in.readUTF(), in.readLong()));
      var names = Wire.readList(in.readShort(), () -> Map.entry(in.readLong(), Text.readString(in)));
      Map<Integer, Integer> postings = new TreeMap<>();
      for (int document = 0; in.readBoolean(); ) {
        document += Wire.readVarInt(in);
        postings.put(document, WritableUtils.readVInt(in));
      }
      return new Maps(counts, sorted(names), postings);
    }

    void write(DataOutput out) throws IOException {
      out.writeInt(counts.size());
      for (var entry : counts) {
        out.writeUTF(entry.getKey());
        out.writeLong(entry.getValue());
      }
      out.writeShort(names == null ? -1 : names.size());
      for (var entry : (names == null ? Map.<Long, String>of() : names).entrySet()) {
        out.writeLong(entry.getKey());
        Text.writeString(out, entry.getValue());
      }
      int previous = 0;
      for (var entry : postings.entrySet()) {
        out.writeBoolean(true);
        Wire.writeVarInt(out, entry.getKey() - previous);
        WritableUtils.writeVInt(out, entry.getValue());
        previous = entry.getKey();
      }
      out.writeBoolean(false);
    }
  }

  record Numbers(int a, long b, int c, long d, int e, long f, int g, int h, long i, List<Integer> positions) {
    static final int MAGIC = 0xcafebabe;
    static final Type<Numbers> TYPE =
        new Type<>(
            r ->
                new Numbers(
                    r.nextInt(), r.nextLong(), r.nextInt(), r.nextLong(), r.nextInt(), r.nextLong(),
                    r.nextChar(), r.nextInt(), r.nextLong(), r.nextList(Recipe::nextInt)),
            (out, v) -> v.write(out),
            Numbers::read,
            comparing(Numbers::a)
                .thenComparing(Numbers::b)
                .thenComparing(Numbers::c, Integer::compareUnsigned)
                .thenComparing(Numbers::d, Long::compareUnsigned)
                .thenComparing(Numbers::e)
                .thenComparing(Numbers::f)
                .thenComparing(Numbers::g)
                .thenComparing(Numbers::h, Integer::compareUnsigned)
                .thenComparing(Numbers::i, Long::compareUnsigned)
                .thenComparing(Numbers::positions, Wire.listOrder()));

    static Numbers read(DataInput in) throws IOException {
      if (in.readInt() != MAGIC) {
        throw new IOException("wrong magic number");
      }
      int[] position = {0};
      return new Numbers(
          Wire.readVarInt(in), Wire.readVarLong(in), Wire.readVarInt(in), Wire.readVarLong(in),
          decodeZigZag32(Wire.readVarInt(in)), decodeZigZag64(Wire.readVarLong(in)),
          in.readUnsignedShort(), in.readInt(), in.readLong(),
          Wire.readList(in.readInt(), () -> position[0] += Wire.readVarInt(in)));
    }

    void write(DataOutput out) throws IOException {
      out.writeInt(MAGIC);
      Wire.writeVarInt(out, a);
      Wire.writeVarLong(out, b);
      Wire.writeVarInt(out, c);
      Wire.writeVarLong(out, d);
      Wire.writeVarInt(out, encodeZigZag32(e));
      Wire.writeVarLong(out, encodeZigZag64(f));
      out.writeShort(g);
      out.writeInt(h);
      out.writeLong(i);
      out.writeInt(positions.size());
      int previous = 0;
      for (int position : positions) {
        Wire.writeVarInt(out, position - previous);
        previous = position;
      }
    }

    @Override
    public int hashCode() {
      return Wire.hash(a, b, c, d, e, f, g, h, i, positions);
    }
  }
}
