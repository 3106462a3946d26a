package com.example.values;

import com.example.exchange.Type;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.WritableComparable;

/**
 * A Writable that holds a twin which is a record, as Mahout's hold its vectors. It is what takes
 * that twin from its compiled class to Rust.
 */
abstract class Held<T> implements WritableComparable<Held<T>> {
  private T value;

  abstract Type<T> type();

  @Override
  public void write(DataOutput out) throws IOException {
    type().writer().write(out, value);
  }

  @Override
  public void readFields(DataInput in) throws IOException {
    value = type().reader().read(in);
  }

  @Override
  public int compareTo(Held<T> other) {
    return type().order().compare(value, other.value);
  }

  @Override
  public int hashCode() {
    return value.hashCode();
  }

  static final class Visit extends Held<Evolving.Visit> {
    @Override
    Type<Evolving.Visit> type() {
      return Evolving.Visit.TYPE;
    }
  }

  static final class Segment extends Held<Evolving.Segment> {
    @Override
    Type<Evolving.Segment> type() {
      return Evolving.Segment.TYPE;
    }
  }

  static final class Extended extends Held<Evolving.Extended> {
    @Override
    Type<Evolving.Extended> type() {
      return Evolving.Extended.TYPE;
    }
  }

  static final class ByteTail extends Held<Evolving.ByteTail> {
    @Override
    Type<Evolving.ByteTail> type() {
      return Evolving.ByteTail.TYPE;
    }
  }

  static final class ShortTail extends Held<Evolving.ShortTail> {
    @Override
    Type<Evolving.ShortTail> type() {
      return Evolving.ShortTail.TYPE;
    }
  }

  static final class Sample extends Held<Dependent.Sample> {
    @Override
    Type<Dependent.Sample> type() {
      return Dependent.Sample.TYPE;
    }
  }

  static final class Message extends Held<Dependent.Message> {
    @Override
    Type<Dependent.Message> type() {
      return Dependent.Message.TYPE;
    }
  }

  static final class Reordered extends Held<Dependent.Reordered> {
    @Override
    Type<Dependent.Reordered> type() {
      return Dependent.Reordered.TYPE;
    }
  }

  static final class Prefixes extends Held<Encoded.Prefixes> {
    @Override
    Type<Encoded.Prefixes> type() {
      return Encoded.Prefixes.TYPE;
    }
  }

  static final class Maps extends Held<Encoded.Maps> {
    @Override
    Type<Encoded.Maps> type() {
      return Encoded.Maps.TYPE;
    }
  }

  static final class Numbers extends Held<Encoded.Numbers> {
    @Override
    Type<Encoded.Numbers> type() {
      return Encoded.Numbers.TYPE;
    }
  }

  static final class ByObjects extends Held<Hashes.Listed> {
    @Override
    Type<Hashes.Listed> type() {
      return Hashes.Listed.type(Hashes.Listed::byObjects);
    }
  }

  static final class ByHand extends Held<Hashes.Listed> {
    @Override
    Type<Hashes.Listed> type() {
      return Hashes.Listed.type(Hashes.Listed::byHand);
    }
  }

  static final class Built extends Held<Hashes.Built> {
    @Override
    Type<Hashes.Built> type() {
      return Hashes.Built.TYPE;
    }
  }

  static final class TextAndFloats extends Held<Pair<Text, List<Float>>> {
    @Override
    Type<Pair<Text, List<Float>>> type() {
      return Pair.of(Scalars.TEXT, Fields.list(Fields.FLOAT));
    }
  }
}
