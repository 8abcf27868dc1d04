// The bulk transfer on fast, slow, lossy and shared links. Every time here is virtual.
#include "tests/support/testing.h"
#include "tests/support/transfer_fixture.h"

#define RTT_100_MS "delay=50ms"
enum { KB = 1000, MB = 1000 * KB, TWO_MBIT = 250 * KB };

static void each_link_gives_its_rate(void **state) {
    (void)state;
    static const struct {
        const char *link;
        int32_t pass_ms, size, bytes_per_s;
    } cases[] = {
        {RTT_100_MS, 2, 16 * MB, 8 * MB},
        {RTT_100_MS, 2, 2 * MB, 5 * MB},
        {RTT_100_MS ",loss=2%", 2, 16 * MB, 7 * MB},
        {RTT_100_MS ",loss=2%", 16, 16 * MB, 7 * MB},
        {RTT_100_MS ",loss=2%,rate=50Mbit", 2, 16 * MB, 3500 * KB},
        {RTT_100_MS ",jitter=20ms", 2, 16 * MB, 4 * MB},
        {RTT_100_MS ",loss=20%", 2, 2 * MB, 400 * KB},
        {RTT_100_MS ",rate=2Mbit", 2, 2 * MB, TWO_MBIT * 80 / 100},
        {RTT_100_MS ",rate=2Mbit", 16, 2 * MB, TWO_MBIT * 80 / 100},
        {RTT_100_MS ",rate=2Mbit,queue=2s", 2, 2 * MB, TWO_MBIT * 80 / 100},
        {RTT_100_MS ",rate=2Mbit,queue=10ms", 2, 2 * MB, TWO_MBIT * 70 / 100},
        {RTT_100_MS ",rate=160kbit,queue=3s", 2, 2 * MB, 16 * KB},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        TransferFixture *transfer = transfer_fixture_create(cases[i].link, i);
        transfer_fixture_offer(transfer, "map", (size_t)cases[i].size);
        Customer *customer = transfer_fixture_download(transfer, "");
        customer->pass_us = MS(cases[i].pass_ms);
        const double bytes_per_s = transfer_fixture_complete(transfer, customer);
        if (bytes_per_s < cases[i].bytes_per_s)
            fail_msg("%s gave %.0f bytes a second", cases[i].link, bytes_per_s);
        const uint32_t needed = part_count((size_t)cases[i].size);
        assert_between(customer->chunk_count, needed, needed * 1.05);
        transfer_fixture_destroy(transfer);
    }
}

static void the_last_losses_seldom_cost_a_second_round_trip(void **state) {
    (void)state;
    double sum_bytes_per_s = 0;
    for (uint64_t seed = 0; seed < 10; seed++) {
        TransferFixture *transfer = transfer_fixture_create(RTT_100_MS ",loss=2%", seed);
        transfer_fixture_offer(transfer, "map", 2 * MB);
        Customer *customer = transfer_fixture_download(transfer, "");
        customer->pass_us = MS(2);
        sum_bytes_per_s += transfer_fixture_complete(transfer, customer);
        assert_between(customer->chunk_count, 0, part_count(2 * MB) * 1.05);
        transfer_fixture_destroy(transfer);
    }
    assert_between(sum_bytes_per_s / 10, 3750 * KB, 5 * MB);
}

static int64_t time_snapshot_us(const char *link, size_t size, uint64_t seed) {
    TransferFixture *transfer = transfer_fixture_create(link, seed);
    transfer_fixture_offer(transfer, "snapshot", size);
    const Customer *customer = transfer_fixture_fetch_snapshot(transfer);
    transfer_fixture_complete(transfer, customer);
    const int64_t took_us = customer->took_us;
    transfer_fixture_destroy(transfer);
    return took_us;
}

static void recovery_takes_few_round_trips(void **state) {
    (void)state;
    assert_between(time_snapshot_us(RTT_100_MS, 0, 1), MS(100), MS(105));
    assert_between(time_snapshot_us(RTT_100_MS, 25 * KB, 1), MS(100), MS(105));
    assert_between(time_snapshot_us(RTT_100_MS, 200 * KB, 1), MS(200), MS(320));
    for (uint64_t seed = 0; seed < 20; seed++) {
        assert_between(time_snapshot_us(RTT_100_MS ",loss=20%", 25 * KB, seed), 0, MS(1200));
        assert_between(time_snapshot_us(RTT_100_MS ",loss=20%", 200 * KB, seed), 0, MS(2000));
    }
}

static void small_packages_share_round_trips(void **state) {
    (void)state;
    TransferFixture *transfer = transfer_fixture_create(RTT_100_MS, 1);
    for (int i = 0; i < PACKAGES_MAX; i++)
        transfer_fixture_offer(transfer, path_format("tile-%d", i).text, 2 * KB);
    const Customer *customer = transfer_fixture_download(transfer, "");
    transfer_fixture_complete(transfer, customer);
    assert_between(customer->took_us, 0, 8 * MS(100));
    assert_int_equal(transfer_fixture_count_events(transfer, "download"), PACKAGES_MAX);
    transfer_fixture_destroy(transfer);
}

static void a_download_behind_play_leaves_the_link_to_the_game(void **state) {
    (void)state;
    const char *const links[] = {RTT_100_MS ",rate=2Mbit", RTT_100_MS ",rate=2Mbit,queue=2s",
                                 RTT_100_MS ",rate=10Mbit,queue=20ms"};
    for (size_t i = 0; i < COUNT_OF(links); i++) {
        TransferFixture *transfer = transfer_fixture_create(links[i], i);
        transfer_fixture_offer(transfer, "map", 2 * MB);
        Customer *player = transfer_fixture_download(transfer, "");
        player->playing = true;
        player->pass_us = MS(16);
        assert_true(transfer_fixture_complete(transfer, player) > TWO_MBIT * 0.6);
        assert_between(player->frame_delay_sum_us, 0, player->frame_count * MS(50 + 15));
        assert_between(player->frame_delay_max_us, MS(50), MS(50 + 60));
        assert_between(player->longest_frame_gap_ticks, 0, 1);
        transfer_fixture_destroy(transfer);
    }
}

static double held_size(const Customer *customer) {
    return download_progress(&customer->download).share * (double)customer->download.total_size;
}

static void a_late_rival_gets_its_share_of_the_link(void **state) {
    (void)state;
    TransferFixture *transfer = transfer_fixture_create(RTT_100_MS ",rate=2Mbit", 1);
    transfer_fixture_offer(transfer, "map", 4 * MB);
    const Customer *first = transfer_fixture_download(transfer, "");
    transfer_fixture_run(transfer, SECONDS(2));
    const double head_start = held_size(first);
    const Customer *second = transfer_fixture_download(transfer, "");
    transfer_fixture_run(transfer, SECONDS(10));
    const double both = held_size(first) - head_start + held_size(second);
    assert_between(both / 10, TWO_MBIT * 0.8, TWO_MBIT);
    assert_between(held_size(second) / both, 0.25, 0.75);
    transfer_fixture_destroy(transfer);
}

static void the_budget_is_shared_and_leaves_room_for_a_snapshot(void **state) {
    (void)state;
    TransferFixture *transfer = transfer_fixture_create("delay=5ms", 1);
    transfer_fixture_offer(transfer, "snapshot", 25 * KB);
    transfer_fixture_offer(transfer, "map", 16 * MB);
    enum { CROWD = 5 };
    for (int i = 0; i < CROWD; i++)
        transfer_fixture_download(transfer, "")->pass_us = MS(2 + 3 * i);
    transfer_fixture_run(transfer, SECONDS(2));
    const double fair_size = 2.0 * 60 * PACKAGE_CHUNKS_PER_TICK * PART_SIZE / CROWD;
    for (int i = 0; i < CROWD; i++)
        assert_between(held_size(&transfer->customers[i]), fair_size * 0.6, fair_size * 1.3);
    assert_int_equal(transfer->most_chunks_in_tick, PACKAGE_CHUNKS_PER_TICK);
    const Customer *recovering = transfer_fixture_fetch_snapshot(transfer);
    transfer_fixture_complete(transfer, recovering);
    assert_between(recovering->took_us, MS(10), MS(15));
    transfer_fixture_destroy(transfer);
}

static void a_frozen_downloader_costs_nothing_and_then_goes_on(void **state) {
    (void)state;
    TransferFixture *transfer = transfer_fixture_create(RTT_100_MS ",rate=10Mbit", 1);
    transfer_fixture_offer(transfer, "map", 4 * MB);
    Customer *frozen = transfer_fixture_download(transfer, "");
    transfer_fixture_run(transfer, SECONDS(1));
    frozen->frozen_until_us = transfer->net.now_us + SECONDS(10);
    transfer_fixture_run(transfer, MS(300));
    const uint64_t sent_count = frozen->server_session.encryption.sent_count;
    assert_true(transfer_fixture_complete(transfer, transfer_fixture_download(transfer, "")) >
                950 * KB);
    assert_int_equal(frozen->server_session.encryption.sent_count, sent_count);
    transfer_fixture_complete(transfer, frozen);
    assert_between(frozen->took_us, SECONDS(11), SECONDS(16));
    transfer_fixture_destroy(transfer);
}

static void the_rate_comes_back_after_an_outage_or_on_a_longer_route(void **state) {
    (void)state;
    const char *const meanwhile[] = {"loss=100%", "delay=100ms,rate=10Mbit"};
    for (size_t i = 0; i < COUNT_OF(meanwhile); i++) {
        TransferFixture *transfer = transfer_fixture_create("delay=10ms,rate=10Mbit", 1);
        transfer_fixture_offer(transfer, "map", 8 * MB);
        const Customer *customer = transfer_fixture_download(transfer, "");
        transfer_fixture_run(transfer, SECONDS(1));
        transfer_fixture_set_link(transfer, meanwhile[i]);
        transfer_fixture_run(transfer, SECONDS(3));
        transfer_fixture_set_link(transfer, meanwhile[1]);
        transfer_fixture_complete(transfer, customer);
        assert_between(customer->took_us, SECONDS(7), SECONDS(18));
        transfer_fixture_destroy(transfer);
    }
}

static void progress_tells_size_rate_and_time_left(void **state) {
    (void)state;
    TransferFixture *transfer = transfer_fixture_create("rate=2Mbit", 1);
    transfer_fixture_offer(transfer, "map", 2 * MB);
    const Customer *customer = transfer_fixture_download(transfer, "");
    transfer_fixture_run(transfer, MS(4250));
    const DownloadProgress progress = download_progress(&customer->download);
    assert_true(progress.fetching);
    assert_between(progress.share, 0.48, 0.52);
    assert_non_null(strstr(progress.text, "1.0 of 2.0 MB, 23"));
    assert_non_null(strstr(progress.text, " kB/s, 5 s left"));
    transfer_fixture_complete(transfer, customer);
    assert_false(download_progress(&customer->download).fetching);
    transfer_fixture_destroy(transfer);
}

static void a_server_that_misleads_or_moves_on_ends_the_download(void **state) {
    (void)state;
    TransferFixture *transfer = transfer_fixture_create(RTT_100_MS, 1);
    Package *package = transfer_fixture_offer(transfer, "map", 100 * KB);
    transfer->announced_sizes[0]++;
    const Customer *wrong_size = transfer_fixture_download(transfer, "");
    assert_int_equal(transfer_fixture_await(transfer, wrong_size), DOWNLOAD_FAILED);
    transfer->announced_sizes[0]--;
    package->bytes.data[50 * KB] ^= 1;
    const Customer *wrong_bytes = transfer_fixture_download(transfer, "");
    assert_int_equal(transfer_fixture_await(transfer, wrong_bytes), DOWNLOAD_FAILED);
    assert_non_null(strstr(wrong_bytes->error.text, "'map' does not match its hash"));
    const Customer *too_late = transfer_fixture_download(transfer, "");
    transfer_fixture_withdraw_all(transfer);
    assert_int_equal(transfer_fixture_await(transfer, too_late), DOWNLOAD_NOT_FOUND);
    assert_int_equal(transfer_fixture_count_events(transfer, "download"), 0);
    transfer_fixture_destroy(transfer);
}

static void sizes_over_the_limits_are_refused_up_front(void **state) {
    (void)state;
    TransferFixture *transfer = transfer_fixture_create(RTT_100_MS, 1);
    transfer_fixture_offer(transfer, "map", 1);
    transfer->announced_sizes[0] = PACKAGE_SIZE_MAX + 1;
    assert_string_equal(transfer_fixture_download(transfer, "")->error.text,
                        "its package 'map' is over the limit of 128 MiB");
    for (int i = 0; i < PACKAGE_SET_SIZE_MAX / PACKAGE_SIZE_MAX; i++) {
        transfer->announced_sizes[i] = PACKAGE_SIZE_MAX;
        transfer_fixture_offer(transfer, "more", 1);
    }
    assert_string_equal(transfer_fixture_download(transfer, "")->error.text,
                        "its map is over the limit of 512 MiB");
    transfer_fixture_destroy(transfer);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_link_gives_its_rate),
        cmocka_unit_test(the_last_losses_seldom_cost_a_second_round_trip),
        cmocka_unit_test(recovery_takes_few_round_trips),
        cmocka_unit_test(small_packages_share_round_trips),
        cmocka_unit_test(a_download_behind_play_leaves_the_link_to_the_game),
        cmocka_unit_test(a_late_rival_gets_its_share_of_the_link),
        cmocka_unit_test(the_budget_is_shared_and_leaves_room_for_a_snapshot),
        cmocka_unit_test(a_frozen_downloader_costs_nothing_and_then_goes_on),
        cmocka_unit_test(the_rate_comes_back_after_an_outage_or_on_a_longer_route),
        cmocka_unit_test(progress_tells_size_rate_and_time_left),
        cmocka_unit_test(a_server_that_misleads_or_moves_on_ends_the_download),
        cmocka_unit_test(sizes_over_the_limits_are_refused_up_front),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
