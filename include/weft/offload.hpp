#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "weft/count.hpp"
#include "weft/export.h"
#include "weft/op.hpp"
#include "weft/predefined.hpp"
#include "weft/type.hpp"

// Which reductions a Portals 4 network card can do by itself. This needs no Portals library.
namespace weft::portals {

/// Portals' datatypes. The numbers are stable, and are not those of any portals4.h.
enum class Datatype : std::uint8_t {
  // clang-format off
  int8, int16, int32, int64, uint8, uint16, uint32, uint64,
  float_, double_, long_double, float_complex, double_complex, long_double_complex,
  // clang-format on
};

/// Portals' atomic operations that reduce, numbered as the Op of the same name.
enum class Atomic : std::uint8_t { max, min, sum, prod, land, lor, lxor, band, bor, bxor };

/// As portals4.h spells it: "PTL_INT64_T", "PTL_SUM".
WEFT_API std::string_view name(Datatype datatype);
WEFT_API std::string_view name(Atomic atomic);

/// What a card would compute `type` as, for the ops that MPI allows on it.
WEFT_API std::optional<Datatype> datatype(Predefined type);

/// What one reduction may use. The defaults are those of Sandia's reference implementation.
struct Limits {
  Count max_atomic_size = 512;
  Count max_put_size = 512;
  Count max_triggered_ops = 1024;
  Count max_counters = 1024;
  Count max_bytes = 65536;  ///< Of the whole message.
};

/// The numbers are stable.
enum class Verdict : std::uint8_t {
  offload,
  unusable_type,   ///< The null type, or one that this platform lacks.
  forbidden_op,    ///< MPI forbids this op on these elements.
  no_atomic,       ///< minloc, maxloc, replace and no_op
  no_datatype,     ///< Portals has no such elements.
  mixed_elements,  ///< The elements are of more than one Portals datatype.
  no_data,
  too_large,          ///< Past `max_bytes`.
  message_too_small,  ///< An atomic or a put of the allowed size cannot carry a piece.
  too_few_counters,
  too_few_triggered_ops,
  no_card,  ///< Only from a Reducer: some rank has no working Portals, or too little of it left.
};

/// All but the verdict means something only for an offload.
struct Decision {
  Verdict verdict = Verdict::offload;
  Datatype datatype{};
  Atomic atomic{};
  Count bytes = 0;       ///< The packed data, rounded up to an even number.
  Count piece_size = 0;  ///< Of each atomic but the last.
  Count pieces = 0;      ///< The atomics that a rank sends.
  Count put_size = 0;    ///< Of each put of the result but the last.

  [[nodiscard]] constexpr bool offload() const noexcept { return verdict == Verdict::offload; }
  friend constexpr bool operator==(const Decision&, const Decision&) = default;
};

/// Depends only on the elements and their number, so ranks with matching signatures agree.
/// Throws only for a negative count or limit, or a number that is no Op.
WEFT_API Decision decide(const Type& type, Count count, Op op, const Limits& limits = {});

/// Text for people. Its wording may change between releases.
WEFT_API std::string_view reason(Verdict verdict);
WEFT_API std::string to_string(const Decision& decision);

namespace detail {
/// The ranks form a tree with this many children a rank.
inline constexpr int fan_out = 2;
inline constexpr int counters_per_call = 4;

/// At an inner rank: a signal and the result for each child, the pieces, and one increment.
constexpr Count triggered_ops_per_call(Count pieces, Count puts) noexcept {
  return fan_out * (1 + puts) + pieces + 1;
}
}  // namespace detail

}  // namespace weft::portals
