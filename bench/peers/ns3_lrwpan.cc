// MinFind with 1 s of jitter on ns-3's lr-wpan: ns3_lrwpan CSV lists [PAYLOAD_BYTES]
//   lists  each sender's channel lists only its neighbours (ns-3's best case)
#include "radios.h"

// All nodes share one short address and send to it without acknowledgement. On the air that is a
// broadcast, and the field's size is not limited by the 16-bit address space.
static const Mac16Address EVERYONE("00:01");

static void Send(int node) { radios.Send(node, EVERYONE, TX_OPTION_NONE, {0, 0, field.best[node]}); }

static void Hear(int node, Frame frame) {
    if (field.Hear(node, frame.value)) Send(node);
}

int main(int argc, char** argv) {
    if (argc < 3 || argv[2] != std::string("lists")) Refuse("usage: ns3_lrwpan CSV lists [PAYLOAD_BYTES]");
    if (argc > 3) radios.SetPayload(argv[3]);
    field.Load(argv[1]);
    radios.Run({[](int) { return EVERYONE; }, Send, Hear}, 1.0);
    field.ReportAndExit(field.AllKnowTheLeast());
}
