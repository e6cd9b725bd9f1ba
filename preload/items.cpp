#include "items.hpp"

#include <chrono>

#include "check.hpp"

namespace weft::preload {
namespace {

template <typename Move>
void timed(profile::Row* row, Move move) {
  if (row == nullptr) {
    move();
    return;
  }
  const auto start = std::chrono::steady_clock::now();
  move();
  profile::add_time(*row, std::chrono::steady_clock::now() - start);
}

}  // namespace

bool Call::may_have_own_handler() const noexcept {
  if (comm_ == MPI_Comm{} || comm_ == MPI_COMM_NULL) {
    return true;
  }
  MPI_Errhandler handler = MPI_ERRHANDLER_NULL;
  WEFT_HOST(Comm_get_errhandler)(comm_, &handler);
  const bool own = handler != MPI_ERRORS_ARE_FATAL && handler != MPI_ERRORS_RETURN;
  WEFT_HOST(Errhandler_free)(&handler);
  return own;
}

void Call::observe(KnownType& known, Count count, Use use, Reason reason) noexcept {
  if (count <= known.contiguous_up_to) {
    return;
  }
  const bool sane = count <= known.max_count;
  if (settings.check && use != Use::pack && use != Use::send && sane && !known.type.is_null()) {
    check_receive(known, count);
  }
  if (known.row != nullptr) {
    profile::count_use(*known.row, known.type, count, sane ? count * known.size : 0, reason);
    counted_ = true;
    handled_ |= reason == Reason::none;
  }
}

void pack_observed(const KnownType& known, const void* memory, Count count, void* packed) noexcept {
  timed(known.row, [&] { pack(known.type, count, memory, packed); });
  if (settings.check) {
    check_pack(known, memory, count, packed);
  }
}

void unpack_items(const Type& type, profile::Row* row, const void* packed, Count bytes,
                  void* memory, Count count) noexcept {
  timed(row, [&] {
    if (bytes == count * type.size()) {
      unpack(type, count, packed, memory);
    } else {
      unpack(type, count, packed, memory, {.range = ByteRange{0, bytes}});
    }
  });
}

void Destination::fill(const void* packed, const MPI_Status& status) const noexcept {
  int cancelled = 0;
  MPI_Count bytes = 0;
  WEFT_HOST(Test_cancelled)(&status, &cancelled);
  WEFT_HOST(Get_elements_x)(&status, MPI_BYTE, &bytes);
  if (cancelled == 0 && bytes > 0 && bytes <= capacity_) {
    fill(packed, bytes);
  }
}

}  // namespace weft::preload
