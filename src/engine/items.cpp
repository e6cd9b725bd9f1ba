#include "engine/items.hpp"

#include "engine/plan.hpp"
#include "engine/walk.hpp"
#include "type/fail.hpp"

namespace weft::detail {
namespace {

/// No object lies in the first page, so data there comes from a null pointer, not from MPI_BOTTOM.
constexpr Count lowest_address = 4096;

void check_memory(ConstBuffer memory, ByteRange span, Count count, const char* argument) {
  if (!memory.checked()) {
    if (memory.data() == nullptr && span.first < lowest_address) {
      fail(ErrorCode::invalid_argument,
           "{} is null, and the type's displacements, from {}, are not addresses", argument,
           span.first);
    }
    return;
  }
  const Wide first = Wide{memory.base()} + span.first;
  const Wide end = Wide{memory.base()} + span.end;
  if (first < 0) {
    fail(ErrorCode::buffer_too_small,
         "{} starts too late: the data reaches down to displacement {}, but the base is {}",
         argument, span.first, memory.base());
  }
  if (end > memory.size()) {
    fail(ErrorCode::buffer_too_small, "{} has {} bytes, but {} {} from base {} {} {}", argument,
         memory.size(), count, count == 1 ? "item" : "items", memory.base(),
         count == 1 ? "needs" : "need", static_cast<std::uint64_t>(end));
  }
  if (memory.data() == nullptr) {
    fail(ErrorCode::invalid_argument, "{} is null, but its size is {}", argument, memory.size());
  }
}

template <Direction Way>
void move_range(const Layout& layout, const Entry& entry, Count count, Count size, Address origin,
                ByteRange range, Address packed) noexcept {
  if (range.size() == 0) {
    return;
  }
  const Address memory = origin + entry.displacement;
  if (range.size() == size) {
    run(*entry.routines[Way], Way, memory, packed, 0, count * entry.units);
  } else {
    walk<Way>(layout, *entry.step, memory, range, packed);
  }
}

}  // namespace

Items::Items(const Type& type, Count count, ConstBuffer memory, const char* argument)
    : node_(&usable_node(type)),
      plan_(find_derived<Plan>(*node_, Slot::plan)),
      entry_(plan_ == nullptr ? nullptr : plan_->find_entry(count)),
      count_(count),
      origin_(reinterpret_cast<Address>(memory.data()) + memory.base()) {
  if (entry_ == nullptr || count < 0 || count > entry_->most_items) {
    plan_ = &checked_plan(type, count);
    entry_ = &plan_->entry(count);
  }
  size_ = count * node_->size;
  if (size_ > 0) {
    const Count reach = (count - 1) * node_->extent;
    check_memory(
        memory,
        {node_->true_lb + (reach < 0 ? reach : 0), node_->true_ub + (reach > 0 ? reach : 0)}, count,
        argument);
  }
}

std::byte* Items::single_run() const noexcept {
  return size_ > 0 && entry_->step->node.kind == NodeKind::run
             ? reinterpret_cast<std::byte*>(origin_ + entry_->displacement)
             : nullptr;
}

void Items::gather(ByteRange range, void* packed) const noexcept {
  move_range<packing>(plan_->layout(), *entry_, count_, size_, origin_, range,
                      reinterpret_cast<Address>(packed));
}

void Items::scatter(ByteRange range, const void* packed) const noexcept {
  move_range<unpacking>(plan_->layout(), *entry_, count_, size_, origin_, range,
                        reinterpret_cast<Address>(packed));
}

void check_range(ByteRange range, Count size) {
  if (range.first < 0 || range.end < range.first || range.end > size) {
    fail(ErrorCode::invalid_argument, "range {}:{} does not lie in the {} packed bytes",
         range.first, range.end, size);
  }
}

std::byte* packed_bytes(ConstBuffer packed, Count size) {
  if (packed.base() < 0 || Wide{packed.size()} - packed.base() < size) {
    fail(ErrorCode::buffer_too_small, "the packed buffer has {} bytes{}, but {} are needed",
         packed.size(), packed.base() == 0 ? "" : ", not all after its base", size);
  }
  if (packed.data() == nullptr && size > 0) {
    fail(ErrorCode::invalid_argument, "the packed buffer is null, but {} bytes are needed", size);
  }
  return reinterpret_cast<std::byte*>(reinterpret_cast<Address>(packed.data()) + packed.base());
}

}  // namespace weft::detail
