#include "engine/items.hpp"

#include <algorithm>

#include "type/fail.hpp"

namespace weft::detail {

void Items::check_memory(const void* data, std::optional<Count> size, Count base,
                         const char* argument) const {
  // No object lies in the first page, so data there comes from a null pointer, not from MPI_BOTTOM.
  constexpr Count lowest_address = 4096;
  const Count reach = (count_ - 1) * node_->extent;
  const Count low = node_->true_lb + std::min<Count>(reach, 0);
  const Count high = node_->true_ub + std::max<Count>(reach, 0);
  if (!size) {
    if (low < lowest_address) {
      fail(ErrorCode::invalid_argument,
           "{} is null, and the type's displacements, from {}, are not addresses", argument, low);
    }
    return;
  }
  if (Wide{base} + low < 0) {
    fail(ErrorCode::buffer_too_small,
         "{} starts too late: the data reaches down to displacement {}, but the base is {}",
         argument, low, base);
  }
  if (const Wide end = Wide{base} + high; end > *size) {
    fail(ErrorCode::buffer_too_small, "{} has {} bytes, but {} {} from base {} {} {}", argument,
         *size, count_, count_ == 1 ? "item" : "items", base, count_ == 1 ? "needs" : "need",
         static_cast<std::uint64_t>(end));
  }
  if (data == nullptr) {
    fail(ErrorCode::invalid_argument, "{} is null, but its size is {}", argument, *size);
  }
}

std::byte* Items::single_run() const noexcept {
  return size_ > 0 && entry_->step->node.kind == NodeKind::run
             ? reinterpret_cast<std::byte*>(origin_ + entry_->displacement)
             : nullptr;
}

void fail_range(ByteRange range, Count size) {
  fail(ErrorCode::invalid_argument, "range {}:{} does not lie in the {} packed bytes", range.first,
       range.end, size);
}

void fail_packed(Count held, Count base, Count needed) {
  if (base < 0 || Wide{held} - base < needed) {
    fail(ErrorCode::buffer_too_small, "the packed buffer has {} bytes{}, but {} are needed", held,
         base == 0 ? "" : ", not all after its base", needed);
  }
  fail(ErrorCode::invalid_argument, "the packed buffer is null, but {} bytes are needed", needed);
}

}  // namespace weft::detail
