package com.example.values;

import java.io.ByteArrayOutputStream;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.thirdparty.protobuf.CodedOutputStream;

/** What the twins share. Varints are written by protocol buffers' own code. */
final class Wire {
  private Wire() {}

  interface Element<T> {
    T read() throws IOException;
  }

  static void writeVarLong(DataOutput out, long value) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    CodedOutputStream coded = CodedOutputStream.newInstance(bytes, 32);
    coded.writeUInt64NoTag(value);
    coded.flush();
    out.write(bytes.toByteArray());
  }

  static void writeVarInt(DataOutput out, int value) throws IOException {
    writeVarLong(out, Integer.toUnsignedLong(value));
  }

  static long readVarLong(DataInput in) throws IOException {
    long value = 0;
    for (int shift = 0; ; shift += 7) {
      byte group = in.readByte();
      value |= (group & 0x7fL) << shift;
      if (group >= 0) {
        return value;
      }
    }
  }

  static int readVarInt(DataInput in) throws IOException {
    int value = 0;
    for (int shift = 0; ; shift += 7) {
      byte group = in.readByte();
      value |= (group & 0x7f) << shift;
      if (group >= 0) {
        return value;
      }
    }
  }

  static Text readText(DataInput in) throws IOException {
    Text text = new Text();
    text.readFields(in);
    return text;
  }

  static byte[] readBytes(DataInput in, int length) throws IOException {
    byte[] bytes = new byte[length];
    in.readFully(bytes);
    return bytes;
  }

  /** A count of -1 is null. */
  static <T> List<T> readList(int count, Element<T> element) throws IOException {
    if (count == -1) {
      return null;
    }
    List<T> list = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      list.add(element.read());
    }
    return list;
  }

  /** {@code 31 * h + part}, from 0. */
  static int hash(Object... parts) {
    int hash = 0;
    for (Object part : parts) {
      hash = 31 * hash + Objects.hashCode(part);
    }
    return hash;
  }

  static <T extends Comparable<? super T>> Comparator<T> nullFirst() {
    return Comparator.nullsFirst(Comparator.naturalOrder());
  }

  static <T extends Comparable<? super T>> Comparator<List<T>> listOrder() {
    return Comparator.nullsFirst(
        (a, b) -> {
          for (int i = 0; i < Math.min(a.size(), b.size()); i++) {
            int order = a.get(i).compareTo(b.get(i));
            if (order != 0) {
              return order;
            }
          }
          return Integer.compare(a.size(), b.size());
        });
  }
}
