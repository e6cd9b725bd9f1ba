#include "weft/offload.h"

#include "c/arguments.hpp"
#include "weft/offload.hpp"

using namespace weft;
using namespace weft::c;

static_assert(WEFT_PORTALS_TOO_FEW_TRIGGERED_OPS ==
              static_cast<int>(portals::Verdict::too_few_triggered_ops));

weft_status weft_portals_datatype(weft_predefined predefined, const char** out) {
  return answer(out, [&] {
    const auto datatype = portals::datatype(predefined_in(predefined, "predefined"));
    return datatype ? name(*datatype).data() : nullptr;
  });
}

weft_status weft_portals_decide(const weft_type* type, weft_count count, weft_op op,
                                const weft_portals_limits* limits, weft_portals_decision* out) {
  return answer(out, [&] {
    const portals::Decision decision = portals::decide(
        type_in(type), count, op_in(op),
        limits == nullptr
            ? portals::Limits{}
            : portals::Limits{limits->max_atomic_size, limits->max_put_size,
                              limits->max_triggered_ops, limits->max_counters, limits->max_bytes});
    const bool offload = decision.offload();
    return weft_portals_decision{static_cast<int>(decision.verdict),
                                 offload ? nullptr : reason(decision.verdict).data(),
                                 offload ? name(decision.datatype).data() : nullptr,
                                 offload ? name(decision.atomic).data() : nullptr,
                                 decision.bytes,
                                 decision.piece_size,
                                 decision.pieces,
                                 decision.put_size};
  });
}
