#include "c/arguments.hpp"
#include "weft/copy.hpp"
#include "weft/error.hpp"
#include "weft/pack.hpp"
#include "weft/reduce.hpp"

using namespace weft;
using namespace weft::c;

namespace {

int threads_in(int threads) { return threads == 0 ? 1 : threads; }

Options options_in(const weft_options* options) {
  if (options == nullptr) {
    return {};
  }
  const weft_range* range = options->range;
  return {range != nullptr ? std::optional(ByteRange{range->first, range->end}) : std::nullopt,
          representation_in(options->representation), threads_in(options->threads)};
}

/// Whether the arguments can go straight to the kernel. If not, the general call says why.
bool is_plain(const weft_type* type, Count count, const void* memory, const void* packed,
              Count packed_size) {
  Count size = 0;
  return type != nullptr && memory != nullptr && memory != WEFT_BOTTOM && packed != nullptr &&
         !__builtin_mul_overflow(type->type.size(), count, &size) && size <= packed_size;
}

[[gnu::noinline]] Count pack_general(const weft_type* type, Count count, weft_const_buffer memory,
                                     void* packed, Count packed_size, const weft_options* options) {
  if (options != nullptr && options->reduction != nullptr) {
    throw Error(ErrorCode::invalid_argument, "options.reduction is set, but packing takes none");
  }
  return pack(type_in(type), count, memory_in(memory, type_in(type), count),
              bytes_in(packed, packed_size, "packed", "packed_size"), options_in(options));
}

[[gnu::noinline]] Count unpack_general(const weft_type* type, Count count, const void* packed,
                                       Count packed_size, weft_buffer memory,
                                       const weft_options* options) {
  return unpack(type_in(type), count, bytes_in(packed, packed_size, "packed", "packed_size"),
                memory_in(memory, type_in(type), count),
                reduction_in(options != nullptr ? options->reduction : nullptr),
                options_in(options));
}

}  // namespace

weft_status weft_packed_size(const weft_type* type, weft_count count,
                             const weft_representation* representation, weft_count* out) {
  return answer(
      out, [&] { return packed_size(type_in(type), count, representation_in(representation)); });
}

weft_status weft_prepare(const weft_type* type) {
  return guarded([&] { prepare(type_in(type)); });
}

weft_status weft_pack(const weft_type* type, weft_count count, const void* memory, void* packed,
                      weft_count packed_size) {
  return guarded([&] {
    if (is_plain(type, count, memory, packed, packed_size)) {
      pack(type->type, count, memory, packed);
    } else {
      pack_general(type, count, {memory, WEFT_UNLIMITED, 0}, packed, packed_size, nullptr);
    }
  });
}

weft_status weft_unpack(const weft_type* type, weft_count count, const void* packed,
                        weft_count packed_size, void* memory) {
  return guarded([&] {
    if (is_plain(type, count, memory, packed, packed_size)) {
      unpack(type->type, count, packed, memory);
    } else {
      unpack_general(type, count, packed, packed_size, {memory, WEFT_UNLIMITED, 0}, nullptr);
    }
  });
}

weft_status weft_pack_with(const weft_type* type, weft_count count, weft_const_buffer memory,
                           void* packed, weft_count packed_size, const weft_options* options,
                           weft_count* moved) {
  return move_bytes(
      moved, [&] { return pack_general(type, count, memory, packed, packed_size, options); });
}

weft_status weft_unpack_with(const weft_type* type, weft_count count, const void* packed,
                             weft_count packed_size, weft_buffer memory,
                             const weft_options* options, weft_count* moved) {
  return move_bytes(
      moved, [&] { return unpack_general(type, count, packed, packed_size, memory, options); });
}

weft_status weft_copy(const weft_type* type, weft_count count, weft_const_buffer source,
                      weft_buffer target, int threads, weft_count* moved) {
  return move_bytes(moved, [&] {
    const Type& item = type_in(type);
    return copy(item, count, memory_in(source, item, count, "source"),
                memory_in(target, item, count, "target"), threads_in(threads));
  });
}

weft_status weft_reduce(const weft_type* type, weft_count count, weft_const_buffer source,
                        weft_buffer target, const weft_reduction* reduction, int threads,
                        weft_count* moved) {
  return move_bytes(moved, [&] {
    const Type& item = type_in(type);
    return reduce(item, count, memory_in(source, item, count, "source"),
                  memory_in(target, item, count, "target"),
                  reduction_in(&required(reduction, "reduction")), threads_in(threads));
  });
}

weft_status weft_copy_between(const weft_type* source_type, weft_count source_count,
                              weft_const_buffer source, const weft_type* target_type,
                              weft_count target_count, weft_buffer target, int threads,
                              weft_count* moved) {
  return move_bytes(moved, [&] {
    const Type& from = type_in(source_type, "source_type");
    const Type& to = type_in(target_type, "target_type");
    return copy(from, source_count, memory_in(source, from, source_count, "source"), to,
                target_count, memory_in(target, to, target_count, "target"), threads_in(threads));
  });
}

weft_status weft_reduce_between(const weft_type* source_type, weft_count source_count,
                                weft_const_buffer source, const weft_type* target_type,
                                weft_count target_count, weft_buffer target,
                                const weft_reduction* reduction, int threads, weft_count* moved) {
  return move_bytes(moved, [&] {
    const Type& from = type_in(source_type, "source_type");
    const Type& to = type_in(target_type, "target_type");
    return reduce(from, source_count, memory_in(source, from, source_count, "source"), to,
                  target_count, memory_in(target, to, target_count, "target"),
                  reduction_in(&required(reduction, "reduction")), threads_in(threads));
  });
}
