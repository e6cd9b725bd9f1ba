#pragma once

#include "policy.hpp"
#include "type_cache.hpp"
#include "weft/pack.hpp"

// Moving the program's items, and keeping count for the profile and the check.
namespace weft::preload {

/// One MPI call. It counts as handled if weft moves any of its data.
class Call {
 public:
  /// `comm` is needed for a receive, if it is known.
  explicit Call(MPI_Comm comm = {}) noexcept : comm_(comm) {}
  Call(const Call&) = delete;
  Call& operator=(const Call&) = delete;
  ~Call() {
    if (counted_) {
      profile::count_call(handled_);
    }
  }

  /// Notes what becomes of `count` items. Returns whether weft moves them.
  bool decide(KnownType& known, Count count, Use use, Reason reason) noexcept {
    if (settings.profile != nullptr || settings.check) [[unlikely]] {
      observe(known, count, use, reason);
    }
    return reason == Reason::none;
  }

  /// Readies a receive's staging buffer. If the receive could fail unnoticed, the buffer gets
  /// what the items hold now, so that unpacking bytes which never arrived changes nothing.
  void guard(const KnownType& known, const void* memory, Count count, void* staged) const noexcept {
    if (host.hides_errors && may_have_own_handler()) {
      pack(known.type, count, memory, staged);
    }
  }

 private:
  [[nodiscard]] bool may_have_own_handler() const noexcept;
  void observe(KnownType& known, Count count, Use use, Reason reason) noexcept;

  MPI_Comm comm_;
  bool counted_ = false;
  bool handled_ = false;
};

void pack_observed(const KnownType& known, const void* memory, Count count, void* packed) noexcept;

inline void pack_items(const KnownType& known, const void* memory, Count count,
                       void* packed) noexcept {
  if (known.row != nullptr || settings.check) [[unlikely]] {
    pack_observed(known, memory, count, packed);
  } else {
    pack(known.type, count, memory, packed);
  }
}

/// Unpacks the first `bytes` of `count` items.
void unpack_items(const Type& type, profile::Row* row, const void* packed, Count bytes,
                  void* memory, Count count) noexcept;

/// Where a receive's bytes go. It keeps the type alive, which the program may free meanwhile.
class Destination {
 public:
  Destination() = default;
  Destination(const KnownType& known, void* memory, Count count) noexcept
      : type_(known.type),
        row_(known.row),
        memory_(memory),
        count_(count),
        capacity_(count * known.size) {}

  [[nodiscard]] Count capacity() const noexcept { return capacity_; }

  void fill(const void* packed, Count bytes) const noexcept {
    unpack_items(type_, row_, packed, bytes, memory_, count_);
  }

  /// Takes what a receive that ended well has brought.
  void fill(const void* packed, const MPI_Status& status) const noexcept;

 private:
  Type type_;
  profile::Row* row_ = nullptr;
  void* memory_ = nullptr;
  Count count_ = 0;
  Count capacity_ = 0;
};

}  // namespace weft::preload
