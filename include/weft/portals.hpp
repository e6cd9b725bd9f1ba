#pragma once

#include <mpi.h>

#include <memory>
#include <string>

#include "weft/buffer.hpp"
#include "weft/export.h"
#include "weft/offload.hpp"
#include "weft/portals_settings.hpp"

// Reduce and allreduce on a Portals 4 network card, with MPI as the fallback.
// Link weft_portals_openmpi or weft_portals_mpich.
namespace weft::portals {

namespace detail {
struct Session;
struct Pending;
}  // namespace detail

/// A reduction in progress. Leave its buffers alone until it is done. Destroying one waits for it.
class WEFT_API Request {
 public:
  Request() noexcept;
  Request(Request&&) noexcept;
  Request& operator=(Request&&) noexcept;
  ~Request();

  /// Whether it is done. Both throw if it failed, and `wait` also at the timeout.
  [[nodiscard]] bool test();
  void wait();

 private:
  friend class Reducer;
  explicit Request(std::unique_ptr<detail::Pending> pending) noexcept;

  std::unique_ptr<detail::Pending> pending_;
};

/// The card's resources for one intracommunicator. It and its requests serve one thread at a time.
///
/// As in MPI, all ranks make the same calls in the same order, with matching signatures. To reduce
/// in place, pass the same buffer twice, or MPI_IN_PLACE as the source. `target` is used only at
/// the root. A type may be derived, if its elements are of one primitive, one Portals datatype
/// or one pair type.
class WEFT_API Reducer {
 public:
  /// Collective, as is destruction. Where Portals does not work, it still does, through MPI.
  explicit Reducer(MPI_Comm communicator, const Settings& settings = {});
  Reducer(const Reducer&) = delete;
  Reducer& operator=(const Reducer&) = delete;
  ~Reducer();

  /// What a call would do: the same on all ranks.
  [[nodiscard]] Decision decide(const Type& type, Count count, Op op) const;

  /// Why the verdict is `no_card`, for people. Empty if the cards work.
  [[nodiscard]] const std::string& obstacle() const noexcept;

  void allreduce(const Type& type, Count count, ConstBuffer source, Buffer target, Op op);
  void reduce(const Type& type, Count count, ConstBuffer source, Buffer target, Op op, int root);

  [[nodiscard]] Request iallreduce(const Type& type, Count count, ConstBuffer source, Buffer target,
                                   Op op);
  [[nodiscard]] Request ireduce(const Type& type, Count count, ConstBuffer source, Buffer target,
                                Op op, int root);

 private:
  std::shared_ptr<detail::Session> session_;
};

}  // namespace weft::portals
