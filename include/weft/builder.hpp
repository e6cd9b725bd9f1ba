#pragma once

#include <optional>
#include <vector>

#include "weft/count.hpp"
#include "weft/export.h"
#include "weft/type.hpp"

namespace weft {

/// Puts a struct together piece by piece. The order of the calls is the order of the data, and
/// has no effect on the bounds.
class WEFT_API TypeBuilder {
 public:
  /// Appends `count` copies of `type`, markers included, `stride` bytes apart from byte
  /// `displacement`. The stride defaults to the extent. A call that throws adds nothing.
  TypeBuilder& add(const Type& type, Count count = 1, Count displacement = 0,
                   std::optional<Count> stride = {});

  /// The type so far. The builder can go on.
  [[nodiscard]] Type build() const;

 private:
  struct Piece {
    Type type;
    Count count;
    Count displacement;
  };
  std::vector<Piece> pieces_;
};

}  // namespace weft
