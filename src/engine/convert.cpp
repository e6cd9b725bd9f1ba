#include "engine/convert.hpp"

#include <atomic>
#include <cstring>
#include <limits>
#include <string>

#include "engine/tiles.hpp"
#include "type/checked.hpp"

namespace weft::detail {

struct Converter::Element {
  const Symbol* symbol;
  ByteRange native;
  ByteRange packed;
};

/// A range, cut into whole elements and the parts of an element before and after them.
struct Converter::Pieces {
  ByteRange head;
  ByteRange tail;
  ByteRange whole;  ///< In the native stream, as is the next.
  ByteRange touched;
};

Converter::Converter(const TypeNode& node, Count count, const Representation& representation)
    : recoder_(representation), size_(checked_multiply(count, node.size, "the packed size")) {
  const Signature& signature = signature_of(node);
  if (size_ == 0 || !recoder_.changes(*signature.root())) {
    return;
  }
  root_ = signature.root();
  const Wide size = recoder_.wide_size(root_->tally) * count * signature.repeats();
  if (size > std::numeric_limits<Count>::max()) {
    fail(ErrorCode::overflow, "count is {}, and the converted size overflows 64 bits", count);
  }
  size_ = static_cast<Count>(size);
}

void Converter::prepare(const Items& items, Direction way) {
  if (root_ != nullptr && recoder_.only_reorders(*root_)) {
    swapped_ = swapped_items(items, *root_, way);
  }
}

Converter::Element Converter::element_at(Count position) const noexcept {
  const auto [symbol, before, run] = locate_element(*root_, recoder_, position);
  const Count first = recoder_(before);
  return {symbol,
          {before.bytes, before.bytes + symbol->tally.bytes},
          {first, first + recoder_(symbol->tally)}};
}

Converter::Pieces Converter::pieces_of(ByteRange range) const noexcept {
  const Element first = element_at(range.first);
  const Element last = element_at(range.end - 1);
  const ByteRange touched{first.native.first, last.native.end};
  Pieces pieces{{range.first, range.first}, {range.end, range.end}, touched, touched};
  if (first.packed.first < range.first) {
    pieces.head.end = std::min(first.packed.end, range.end);
    pieces.whole.first = first.native.end;
  }
  if (range.end < last.packed.end && pieces.head.end < range.end) {
    pieces.tail.first = last.packed.first;
    pieces.whole.end = last.native.first;
  }
  return pieces;
}

ByteRange Converter::value_split_at(Count position, const Reducer& reducer) const noexcept {
  if (root_ == nullptr) {
    return reducer.value_split_at(position);
  }
  ByteRange value;
  if (!reducer.is(Op::replace) && !reducer.is(Op::no_op)) {
    const Place place = locate_predefined(*root_, recoder_, position);
    value = {recoder_(place.before), recoder_(place.before) + recoder_(place.symbol->tally)};
  } else if (reducer.is(Op::replace) && recoder_.recomputes(*root_)) {
    const Element element = element_at(position);
    if (recoder_.recomputes(*element.symbol)) {
      const Count width =
          element.packed.size() * element.symbol->scalar_size / element.native.size();
      value.first = position - (position - element.packed.first) % width;
      value.end = value.first + width;
    }
  }
  return value.first == position ? ByteRange{} : value;
}

void Converter::check_fit(const Items& items, ByteRange native, int threads) const {
  std::atomic<Count> misfit = native.end;
  const Cutter cutter(root_);
  cutter.share(native, threads, [&](ByteRange share) {
    Tile tile;
    cutter.for_each_tile(share, [&](ByteRange part) {
      Count least = misfit.load(std::memory_order_relaxed);
      if (part.first < least) {
        const Count found = recoder_.first_misfit(*root_, part, dense_bytes(items, part, tile));
        while (found < std::min(least, part.end) && !misfit.compare_exchange_weak(least, found)) {
        }
      }
    });
  });
  if (misfit == native.end) {
    return;
  }
  const auto [symbol, before, run] = locate_element(*root_, in_bytes, misfit);
  std::uint64_t value = 0;
  items.gather({before.bytes, before.bytes + symbol->tally.bytes}, &value);
  fail(ErrorCode::not_representable,
       "element {} is the {} {}, which does not fit the representation's {} bits", before.elements,
       info(symbol->type).name,
       symbol->type == Predefined::long_ ? std::to_string(static_cast<std::int64_t>(value))
                                         : std::to_string(value),
       8 * recoder_(symbol->tally));
}

void Converter::pack_part(const Items& items, ByteRange part, std::byte* packed) const noexcept {
  if (part.size() == 0) {
    return;
  }
  const Element element = element_at(part.first);
  std::array<std::byte, largest_value> value;
  std::array<std::byte, largest_value> converted;
  items.gather(element.native, value.data());
  recoder_.encode(*root_, element.native, value.data(), converted.data());
  std::memcpy(packed, &converted[part.first - element.packed.first], part.size());
}

// Each packed byte of a scalar decides the native byte of the same weight, and the highest one also
// those that extend it. So the bytes at hand are decoded alone, and only theirs are written.
void Converter::unpack_part(const Items& items, ByteRange part,
                            const std::byte* packed) const noexcept {
  if (part.size() == 0) {
    return;
  }
  const Element element = element_at(part.first);
  std::array<std::byte, largest_value> converted{};
  std::array<std::byte, largest_value> value;
  std::memcpy(&converted[part.first - element.packed.first], packed, part.size());
  recoder_.decode(*root_, element.native, converted.data(), value.data());

  const Count native_width = element.symbol->scalar_size;
  const Count scalars = element.native.size() / native_width;
  const Count width = element.packed.size() / scalars;
  for (Count scalar = 0; scalar < scalars; ++scalar) {
    const Count start = element.packed.first + scalar * width;
    ByteRange weights{std::max<Count>(part.first - start, 0), std::min(part.end - start, width)};
    if (weights.size() <= 0) {
      continue;
    }
    weights = recoder_.swaps() ? ByteRange{width - weights.end, width - weights.first} : weights;
    const Count first = scalar * native_width + weights.first;
    const Count end = scalar * native_width + (weights.end == width ? native_width : weights.end);
    items.scatter({element.native.first + first, element.native.first + end}, &value[first]);
  }
}

void Converter::pack(const Items& items, ByteRange range, std::byte* packed, int threads) const {
  if (range.size() == 0) {
    return;
  }
  if (root_ == nullptr || (swapped_.items && range.size() >= tuning.swapping_kernels_from)) {
    Cutter(nullptr).share(range, threads, [&](ByteRange share) {
      (swapped_.items ? *swapped_.items : items)
          .gather(share, packed + (share.first - range.first));
    });
    return;
  }
  const Pieces pieces = pieces_of(range);
  if (recoder_.narrows(*root_)) {
    check_fit(items, pieces.touched, threads);
  }
  pack_part(items, pieces.head, packed);
  // The gather then hides the wait for the packed buffer's cache lines.
  const bool in_place =
      recoder_.only_reorders(*root_) && root_->scalar_size != 0 && items.single_run() == nullptr;
  const Cutter cutter(root_);
  cutter.share(pieces.whole, threads, [&](ByteRange share) {
    Tile tile;
    cutter.for_each_tile(share, [&](ByteRange part) {
      std::byte* const out = packed + (recoder_.position_of(*root_, part.first) - range.first);
      if (in_place) {
        items.gather(part, out);
      }
      recoder_.encode(*root_, part, in_place ? out : dense_bytes(items, part, tile), out);
    });
  });
  pack_part(items, pieces.tail, packed + (pieces.tail.first - range.first));
}

void Converter::unpack(const Items& items, ByteRange range, const std::byte* packed,
                       const Reducer& reducer, int threads) const noexcept {
  if (root_ == nullptr) {
    reducer.unpack(items, range, packed, threads);
    return;
  }
  const bool may_fuse = reducer.is(Op::replace) && range.size() >= tuning.swapping_kernels_from;
  if (may_fuse && swapped_.items) {
    reducer.unpack(*swapped_.items, range, packed, threads);
  } else if (may_fuse && swapped_.stores != nullptr) {
    unpack_by_stores(items, range, packed, reducer, threads);
  } else {
    unpack_by_tiles(items, range, packed, reducer, threads);
  }
}

// A store reads a whole window of packed bytes, so tiles take the end as well as a partial unit.
void Converter::unpack_by_stores(const Items& items, ByteRange range, const std::byte* packed,
                                 const Reducer& reducer, int threads) const noexcept {
  const SwappingStores& stores = *swapped_.stores;
  const Count unit = stores.packed_stride;
  const ByteRange middle{(range.first + unit - 1) / unit * unit,
                         (range.end - SwappingStores::window) / unit * unit};
  unpack_by_tiles(items, {range.first, middle.first}, packed, reducer, 1);
  in_parallel(middle, threads, unit, [&](ByteRange part) {
    const Count row_units = swapped_.row_bytes / unit;
    Count row = part.first / swapped_.row_bytes;
    Count column = part.first / unit - row * row_units;
    const std::byte* next = packed + (part.first - range.first);
    for (Count left = part.size() / unit; left > 0; ++row, column = 0) {
      const Count units = std::min(left, row_units - column);
      stores.kernel(stores, next,
                    items.origin() + row * swapped_.row_stride + column * stores.memory_stride,
                    units);
      next += units * unit;
      left -= units;
    }
  });
  unpack_by_tiles(items, {middle.end, range.end}, packed + (middle.end - range.first), reducer, 1);
}

void Converter::unpack_by_tiles(const Items& items, ByteRange range, const std::byte* packed,
                                const Reducer& reducer, int threads) const noexcept {
  if (range.size() == 0 || reducer.is(Op::no_op)) {
    return;
  }
  const Pieces pieces = pieces_of(range);
  std::byte* const run = reducer.is(Op::replace) ? items.single_run() : nullptr;
  unpack_part(items, pieces.head, packed);
  const Cutter cutter(root_);
  cutter.share(pieces.whole, threads, [&](ByteRange share) {
    Tile tile;
    cutter.for_each_tile(share, [&](ByteRange part) {
      recoder_.decode(*root_, part,
                      packed + (recoder_.position_of(*root_, part.first) - range.first),
                      run != nullptr ? run + part.first : tile.bytes.data());
      if (run == nullptr) {
        reducer.unpack(items, part, tile.bytes.data());
      }
    });
  });
  unpack_part(items, pieces.tail, packed + (pieces.tail.first - range.first));
}

Count converted_size(const TypeNode& node, Count count, const Representation& representation) {
  return Converter(node, count, representation).size();
}

Count pack_converted(const Items& items, const ConstBuffer& packed, const Options& options) {
  Converter converter(items.node(), items.count(), *options.representation);
  const ByteRange range = options.range.value_or(ByteRange{0, converter.size()});
  check_range(range, converter.size());
  check_threads(options.threads);
  converter.prepare(items, packing);
  converter.pack(items, range, packed_bytes(packed, range.size()), options.threads);
  return range.size();
}

Count unpack_converted(const Items& items, const ConstBuffer& packed, Reduction reduction,
                       const Options& options) {
  const Reducer reducer(items.node(), reduction);
  Converter converter(items.node(), items.count(), *options.representation);
  const ByteRange range = options.range.value_or(ByteRange{0, converter.size()});
  check_range(range, converter.size());
  check_threads(options.threads);
  if (options.range && range.size() > 0) {
    refuse_split(range, converter.value_split_at(range.first, reducer));
    refuse_split(range, converter.value_split_at(range.end, reducer));
  }
  converter.prepare(items, unpacking);
  converter.unpack(items, range, packed_bytes(packed, range.size()), reducer, options.threads);
  return range.size();
}

}  // namespace weft::detail
