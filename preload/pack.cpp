// MPI_Pack and MPI_Unpack. Every supported host packs plain bytes with no header, as weft does.
#include "entry.hpp"
#include "items.hpp"

namespace weft::preload {
namespace {

/// The type, if weft moves the items. Hosts differ on a short buffer, so that is left to them.
template <typename Size>
[[gnu::always_inline]] inline const KnownType* accept(Use use, const void* memory, Count count,
                                                      MPI_Datatype datatype, const void* packed,
                                                      Size size, const Size* position,
                                                      MPI_Comm comm) {
  KnownType* known = find_type(datatype);
  if (known == nullptr || count <= known->contiguous_up_to) {
    return nullptr;
  }
  const bool valid = packed != nullptr && position != nullptr && comm != MPI_COMM_NULL &&
                     comm != MPI_Comm{} && *position >= 0 && *position <= size &&
                     count <= known->max_count && count * known->size <= size - *position;
  const Reason reason =
      judge(*known, memory, count, use, valid ? Reason::none : Reason::invalid_call);
  return Call().decide(*known, count, use, reason) ? known : nullptr;
}

template <typename Size>
int pack_into(auto next, const void* memory, Size count, MPI_Datatype datatype, void* packed,
              Size size, Size* position, MPI_Comm comm) {
  const KnownType* known = accept(Use::pack, memory, count, datatype, packed, size, position, comm);
  if (known == nullptr) {
    return next(memory, count, datatype, packed, size, position, comm);
  }
  const Size start = std::exchange(*position, *position + static_cast<Size>(count * known->size));
  pack_items(*known, memory, count, static_cast<std::byte*>(packed) + start);
  return MPI_SUCCESS;
}

template <typename Size>
int unpack_from(auto next, const void* packed, Size size, Size* position, void* memory, Size count,
                MPI_Datatype datatype, MPI_Comm comm) {
  const KnownType* known =
      accept(Use::unpack, memory, count, datatype, packed, size, position, comm);
  if (known == nullptr) {
    return next(packed, size, position, memory, count, datatype, comm);
  }
  const Count bytes = count * known->size;
  const void* start = static_cast<const std::byte*>(packed) + *position;
  *position += static_cast<Size>(bytes);
  if (known->row == nullptr) {
    unpack(known->type, count, start, memory);
  } else {
    unpack_items(known->type, known->row, start, bytes, memory, count);
  }
  return MPI_SUCCESS;
}

}  // namespace

WEFT_ENTRIES(MPI_Pack, 7, pack_into, 2)
WEFT_ENTRIES(MPI_Unpack, 7, unpack_from, 5)

}  // namespace weft::preload
