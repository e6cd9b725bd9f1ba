#include "policy.hpp"

namespace weft::preload {

bool host_is_faster(const KnownType& known, Count count, Use /*use*/) noexcept {
  return known.size / known.segments >= 512 && count * known.size > 4096;
}

}  // namespace weft::preload
