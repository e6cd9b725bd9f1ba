#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "weft/count.hpp"
#include "weft/export.h"
#include "weft/op.hpp"
#include "weft/predefined.hpp"
#include "weft/type.hpp"

// A signature is the sequence of basic elements, without their displacements. A pair is two
// elements. Nothing here expands a type: the time depends on its description only.
namespace weft {

/// The items in `bytes` packed bytes, as MPI_Get_count. None if they end inside an item.
WEFT_API std::optional<Count> items_in(const Type& type, Count bytes);

/// The elements in `bytes` packed bytes, as MPI_Get_elements. None if they end inside an element.
WEFT_API std::optional<Count> elements_in(const Type& type, Count bytes);

/// The packed bytes that the first `elements` elements take, over as many items as they need.
WEFT_API Count bytes_of_elements(const Type& type, Count elements);

enum class Relation : std::uint8_t {
  equal,
  prefix,     ///< What is sent is shorter and fits.
  truncated,  ///< What is sent is longer, and agrees as far as the receiver goes.
  different,
};

struct Match {
  Relation relation = Relation::equal;
  /// How many elements agree, which is the index of the first that differs.
  Count element = 0;
  /// That element on each side, or datatype_null where the side has ended.
  Predefined sent = Predefined::datatype_null;
  Predefined received = Predefined::datatype_null;

  /// Whether the receiver can take the message.
  [[nodiscard]] constexpr bool fits() const noexcept {
    return relation == Relation::equal || relation == Relation::prefix;
  }
  friend constexpr bool operator==(const Match&, const Match&) = default;
};

/// Compares two signatures exactly. Names count: int is not int32_t, and byte is only byte.
WEFT_API Match match(const Type& send, Count send_count, const Type& receive, Count receive_count);

inline Match match(const Type& send, const Type& receive) { return match(send, 1, receive, 1); }

/// One sentence for people. Its wording may change between releases.
WEFT_API std::string to_string(const Match& match);

/// Equal signatures have equal hashes, on every machine and in every release.
WEFT_API std::uint64_t signature_hash(const Type& type, Count count = 1);

/// The primitive of all the elements. None if they differ, or if there are no elements.
WEFT_API std::optional<Primitive> single_primitive(const Type& type);

/// The one predefined type that `type` is made of, which may be a pair.
WEFT_API std::optional<Predefined> single_predefined(const Type& type);

/// Whether MPI allows `op` on each predefined type that `type` is made of.
WEFT_API bool allows(const Type& type, Op op);

}  // namespace weft
