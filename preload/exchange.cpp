#include "exchange.hpp"

#include <new>

namespace weft::preload {
namespace {

/// A buffer is staged if weft gains on one part in this many of its bytes. Those are the slow
/// bytes, and the others only cost one more copy.
constexpr Count worthwhile_part = 8;

/// Every block starts aligned for its elements.
constexpr Count block_alignment = 16;

constexpr Count aligned(Count bytes) {
  return (bytes + block_alignment - 1) / block_alignment * block_alignment;
}

void* memory_of(const Block& block) noexcept { return reinterpret_cast<void*>(block.address); }

bool try_reserve(auto& list, std::size_t size) noexcept try {
  list.reserve(size);
  return true;
} catch (const std::bad_alloc&) {
  return false;
}

}  // namespace

bool Side::reserve(const Peers& peers) noexcept {
  return peers.count > 0 && try_reserve(blocks_, peers.count);
}

void Side::add(const Peers& peers, int index, KnownType* known, const void* buffer,
               Count displacement, Count unit, Count count) noexcept {
  // Unsigned, as the buffer may be MPI_BOTTOM and an empty block's displacement may be anything.
  const std::uintptr_t address =
      reinterpret_cast<std::uintptr_t>(buffer) + static_cast<std::uintptr_t>(displacement) * unit;
  const bool moved = count > 0 && !peers.is_null(index);
  if (veto_ == Reason::none) {
    if (count < 0 || buffer == MPI_IN_PLACE) {
      veto_ = Reason::invalid_call;
    } else if (moved && (known == nullptr || known->handle == MPI_DATATYPE_NULL)) {
      veto_ = Reason::other_block;
    }
  }
  const bool has_data = moved && known != nullptr && known->size > 0;
  blocks_.push_back({has_data ? known : nullptr, address, count});
}

bool Side::stage_uniform(const void* buffer, Count count, MPI_Datatype& datatype,
                         const Peers& peers) noexcept {
  Count total = 0;
  if (count <= 0 || peers.count == 0 || __builtin_mul_overflow(count, peers.count, &total)) {
    return false;
  }
  KnownType* known = find_type(datatype);
  // Without null neighbours the blocks are one run of items, which suits a transpose best.
  const bool whole = peers.ranks.empty();
  if (known == nullptr || total <= known->contiguous_up_to || !reserve({whole ? 1 : peers.count})) {
    return false;
  }
  for (int i = 0; i < (whole ? 1 : peers.count); ++i) {
    add(peers, i, known, buffer, i * count, known->extent, whole ? total : count);
  }
  if (!stage(known, std::numeric_limits<Count>::max(), 0, whole ? peers.count : 1)) {
    return false;
  }
  datatype = item_;
  return true;
}

Reason Side::weigh(Count peers_per_block) noexcept {
  Count bytes = 0;
  Count gaining_bytes = 0;
  Reason doubt = Reason::host_faster;
  for (const Block& block : blocks_) {
    if (block.known == nullptr) {
      continue;
    }
    const Reason reason = objection(*block.known, memory_of(block), block.count, use_);
    if (reason != Reason::none) {
      return reason;
    }
    if (bytes > static_cast<Count>(settings.staging_limit)) {
      return Reason::no_memory;
    }
    bytes += block.count * block.known->size;
    if (block.count > block.known->contiguous_up_to) {
      const Reason against = reluctance(*block.known, block.count / peers_per_block, use_);
      gaining_bytes += against == Reason::none ? block.count * block.known->size : 0;
      doubt = against == Reason::first_use ? against : doubt;
    }
  }
  const bool pays = gaining_bytes > 0 && doubt != Reason::first_use &&
                    (settings.always || gaining_bytes * worthwhile_part >= bytes);
  return pays ? Reason::none : doubt;
}

bool Side::stage(KnownType* common, Count limit, std::size_t list_bytes,
                 Count peers_per_block) noexcept {
  Reason reason = veto_ != Reason::none ? veto_ : weigh(peers_per_block);
  Count bytes = 0;
  if (reason == Reason::none) {
    // Only a uniform buffer, which has no lists, must keep the place of a null neighbour's block.
    const bool keep_places = list_bytes == 0;
    for (Block& block : blocks_) {
      const KnownType* known = keep_places ? common : block.known;
      block.offset = common != nullptr ? bytes : aligned(bytes);
      bytes = block.offset + (known != nullptr ? block.count * known->size : 0);
    }
    item_ = common != nullptr ? item_type(*common) : MPI_BYTE;
    if (item_ == MPI_DATATYPE_NULL || (common != nullptr ? bytes / common->size : bytes) > limit) {
      reason = Reason::too_large;
    }
  }
  if (reason == Reason::none) {
    if (use_ == Use::send || try_reserve(destinations_, blocks_.size())) {
      staging_ = find_staging(aligned(bytes) + static_cast<Count>(list_bytes * blocks_.size()));
    }
    reason = staging_ ? Reason::none : Reason::no_memory;
  }
  for (const Block& block : blocks_) {
    if (block.known == nullptr || !call_->decide(*block.known, block.count, use_, reason)) {
      continue;
    }
    if (use_ == Use::send) {
      pack_items(*block.known, memory_of(block), block.count, staging_.data() + block.offset);
    } else {
      call_->guard(*block.known, memory_of(block), block.count, staging_.data() + block.offset);
      destinations_.emplace_back(Destination(*block.known, memory_of(block), block.count),
                                 block.offset);
    }
  }
  lists_ = staged() ? staging_.data() + aligned(bytes) : nullptr;
  return staged();
}

void Side::unpack() const noexcept {
  for (const auto& [destination, offset] : destinations_) {
    destination.fill(staging_.data() + offset, destination.capacity());
  }
}

}  // namespace weft::preload
