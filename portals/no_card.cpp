#include "card.hpp"
#include "weft/error.hpp"

namespace weft::portals::detail {

std::unique_ptr<Card> open_card() {
  throw Error(ErrorCode::communication, "weft was built without Portals 4");
}

}  // namespace weft::portals::detail
