/* Five nodes in a row, each of which hears only those beside it. They elect a leader, lose it, and elect
 * another. The radio is a queue in memory, and time jumps from one deadline to the next. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "hustings.h"

enum { NODES = 5, QUEUE_LEN = 64, SECOND = 1000000 };

typedef struct {
    HustingsNode node;
    bool alive;
} Mote;

typedef struct {
    const Mote *from;
    size_t len;
    uint8_t bytes[HUSTINGS_MAX_FRAME_LEN];
} Frame;

static Mote motes[NODES];
static Frame air[QUEUE_LEN];
static size_t sent, delivered;
static uint64_t now;

static void check(HustingsResult result) {
    if (result < 0) {
        fprintf(stderr, "hustings error %d\n", (int)result);
        exit(EXIT_FAILURE);
    }
}

static void radio_send(void *mote, const uint8_t *bytes, size_t len) {
    if (sent - delivered == QUEUE_LEN) return; /* A radio may lose frames. */
    Frame *frame = &air[sent++ % QUEUE_LEN];
    frame->from = mote;
    frame->len = len;
    memcpy(frame->bytes, bytes, len);
}

static void deliver(void) {
    for (; delivered < sent; delivered++) {
        const Frame *frame = &air[delivered % QUEUE_LEN];
        for (Mote *mote = motes; mote < motes + NODES; mote++) {
            if (mote->alive && (mote + 1 == frame->from || frame->from + 1 == mote)) {
                check(hustings_receive(&mote->node, now, frame->bytes, frame->len));
            }
        }
    }
}

static HustingsStatus status_of(const Mote *mote) {
    HustingsStatus status;
    check(hustings_status(&mote->node, &status));
    return status;
}

static void run_for(uint64_t span) {
    for (const uint64_t end = now + span; now < end;) {
        for (Mote *mote = motes; mote < motes + NODES; mote++) {
            if (mote->alive) check(hustings_poll(&mote->node, now));
        }
        deliver();
        uint64_t next = end;
        for (const Mote *mote = motes; mote < motes + NODES; mote++) {
            const uint64_t deadline = status_of(mote).deadline_us;
            if (mote->alive && deadline < next) next = deadline;
        }
        if (next > now) now = next;
    }
}

static void expect_leader(uint64_t id) {
    for (const Mote *mote = motes; mote < motes + NODES; mote++) {
        const HustingsStatus status = status_of(mote);
        if (mote->alive && !(status.has_leader && status.leader == id)) {
            fprintf(stderr, "node %td does not name node %" PRIu64 "\n", mote - motes + 1, id);
            exit(EXIT_FAILURE);
        }
    }
    printf("at %" PRIu64 " s, after %zu frames, all name node %" PRIu64 "\n", now / SECOND, sent, id);
}

int main(void) {
    const double scores[NODES] = {1.5, 7.0, 4.0, 2.5, 9.0};
    for (size_t i = 0; i < NODES; i++) {
        const HustingsConfig config = {
            .id = i + 1,
            .score = scores[i],
            /* A real node takes this from a random source, and its key from provisioned storage. */
            .boot_number = 1000 + i,
            .key = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16},
            .timing = hustings_default_timing(4000),
            .send = radio_send,
            .context = &motes[i],
        };
        check(hustings_start(&motes[i].node, &config, now));
        motes[i].alive = true;
    }
    run_for(30 * SECOND);
    expect_leader(1);

    motes[0].alive = false;
    run_for(10 * SECOND);
    expect_leader(4);
    return EXIT_SUCCESS;
}
