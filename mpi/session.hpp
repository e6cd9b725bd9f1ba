#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <vector>

#include "weft/error.hpp"
#include "weft/mpi_host.h"
#include "weft/type.hpp"

namespace weft::bridge {

/// Room for any host's MPI_Datatype, which fills its first bytes.
using Handle = std::uint64_t;

/// An array of the host's MPI_Datatype.
class HandleList {
 public:
  HandleList(const weft_mpi_host& host, std::size_t size)
      : stride_(host.handle_size), bytes_(size * stride_) {}

  [[nodiscard]] void* data() noexcept { return bytes_.data(); }
  [[nodiscard]] Handle get(std::size_t index) const noexcept {
    Handle handle = 0;
    std::memcpy(&handle, &bytes_[index * stride_], stride_);
    return handle;
  }
  void set(std::size_t index, Handle handle) noexcept {
    std::memcpy(&bytes_[index * stride_], &handle, stride_);
  }

 private:
  std::size_t stride_;
  std::vector<std::byte> bytes_;
};

/// One conversion's talk with the host. It frees its handles only at the end, so that until then
/// a handle names one type.
class Session {
 public:
  explicit Session(const weft_mpi_host& host) : host_(host) {}
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session();

  [[nodiscard]] const weft_mpi_host& host() const noexcept { return host_; }
  [[nodiscard]] weft_mpi_facts describe(Handle handle) const;

  /// Makes sure that `count` calls of `own` cannot fail.
  void reserve(std::size_t count);
  void own(Handle handle) noexcept { owned_.push_back(handle); }

  /// Hands the newest handle to the caller.
  void disown_last() noexcept { owned_.pop_back(); }

 private:
  const weft_mpi_host& host_;
  std::vector<Handle> owned_;
};

/// Throws if MPI's `function` returned an error.
void check(int error, const char* function);

/// Whether the host agrees on the size and, if there are data, on the true bounds.
bool same_data_bounds(const weft_mpi_facts& facts, const Type& type);

bool same_bounds(const weft_mpi_facts& facts, const Type& type);

/// An error that says how the host's size and true bounds differ from those of `type`.
Error disagreement(const weft_mpi_facts& facts, const Type& type);

}  // namespace weft::bridge
