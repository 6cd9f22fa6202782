#include "tests/support/support.h"

#include "models/link/ber.h"

/* Codeword error ratio and BER after FEC, for independent errors, from the binomial tail. */
static const struct {
    double raw_ber;
    FecResidue rs544, rs272, rs528;
} VECTORS[] = {
    {1e-8, {2.2502e-82, 6.6182e-85}, {6.6973e-42, 1.9698e-44}, {1.4203e-39, 2.1520e-42}},
    {1e-6, {2.2390e-50, 6.5854e-53}, {6.6815e-26, 1.9652e-28}, {1.4138e-23, 2.1423e-26}},
    {1e-5, {2.1397e-34, 6.2947e-37}, {6.5397e-18, 1.9242e-20}, {1.3558e-15, 2.0558e-18}},
    {1e-4, {1.3598e-18, 4.0092e-21}, {5.2794e-10, 1.5593e-12}, {8.9269e-08, 1.3634e-10}},
    {2.4e-4, {8.1516e-13, 2.4121e-15}, {4.1700e-07, 1.2393e-09}, {5.1538e-05, 7.9692e-08}},
    {5e-4, {2.7926e-08, 8.3246e-11}, {8.0219e-05, 2.4137e-07}, {5.6129e-03, 8.9182e-06}},
    {1e-3, {1.5303e-04, 4.6412e-07}, {6.4310e-03, 1.9899e-05}, {1.6047e-01, 2.7407e-04}},
    {2e-3, {7.9391e-02, 2.5411e-04}, {1.7536e-01, 5.8583e-04}, {8.2151e-01, 1.7957e-03}},
};

static void assert_residue(FecResidue actual, FecResidue expected, double tolerance)
{
    assert_near(actual.codeword_error_ratio, expected.codeword_error_ratio, tolerance);
    assert_near(actual.effective_ber, expected.effective_ber, tolerance);
}

TEST(tails_match_the_vectors)
{
    for (size_t i = 0; i < G_N_ELEMENTS(VECTORS); i++) {
        double raw_ber = VECTORS[i].raw_ber;
        assert_residue(fec_residue(fec_code(FEC_RS544), raw_ber, 0), VECTORS[i].rs544, 1e-3);
        assert_residue(fec_residue(fec_code(FEC_RS272_PLR), raw_ber, 0), VECTORS[i].rs272, 1e-3);
        assert_residue(fec_residue(fec_code(FEC_RS528), raw_ber, 0), VECTORS[i].rs528, 1e-3);
    }
}

/* The names and opcodes are those of mlxlink and the PDDR register. */
TEST(newer_modes_are_known_and_share_the_limits_of_their_kind)
{
    assert_int_equal(fec_parse("Interleaved Quad RS-FEC + PLR - (546,516)"), 5);
    assert_int_equal(fec_parse("Interleaved_Standard_RS-FEC - (544,514)"), 6);
    assert_int_equal(fec_parse("Standard_RS-FEC - (544,514)"), 7);
    assert_int_equal(fec_parse("Interleaved Octet RS-FEC + PLR - (546,516)"), 8);
    assert_int_equal(fec_parse("Interleaved_Standard_RS_FEC_PLR - (544,514)"), 11);
    assert_int_equal(fec_parse("Ethernet_Consortium_LL_50G_RS_FEC_PLR -(272,257+1)"), 14);
    assert_int_equal(fec_parse("Firecode FEC"), -1);
    for (unsigned opcode = 0; opcode < FEC_OPCODES; opcode++)
        if (opcode == 5 || opcode == 8 || opcode >= 11)
            assert_in_range(fec_limits_opcode(opcode), 12, 14);
        else
            assert_int_equal(fec_limits_opcode(opcode), opcode);
}

TEST(histogram_matches_the_vectors)
{
    const double clean[] = {0.99457, 5.4105e-3, 1.4690e-5, 2.6539e-8, 3.5895e-11};
    const double noisy[] = {0.58041, 0.31591, 8.5818e-2, 1.5513e-2, 2.0993e-3};
    for (unsigned bin = 0; bin < G_N_ELEMENTS(clean); bin++) {
        assert_near(fec_bin(fec_code(FEC_RS544), 1e-6, 0, bin), clean[bin], 1e-3);
        assert_near(fec_bin(fec_code(FEC_RS544), 1e-4, 0, bin), noisy[bin], 1e-3);
    }
}

TEST(bursts_flatten_the_tail_and_keep_the_mean)
{
    const FecCode *code = fec_code(FEC_RS544);
    double total = 0;
    double mean = 0;
    for (unsigned bin = 0; bin < 40; bin++) {
        total += fec_bin(code, 1e-4, FEC_BURST_PROBABILITY, bin);
        mean += bin * fec_bin(code, 1e-4, FEC_BURST_PROBABILITY, bin);
    }
    assert_near(total, 1, 1e-9);
    assert_near(mean, 544 * 10 * 1e-4, 1e-3);
    assert_true(fec_bin(code, 1e-6, FEC_BURST_PROBABILITY, 3) > 100 * fec_bin(code, 1e-6, 0, 3));
}

TEST(the_fast_form_follows_the_exact_one)
{
    const Fec modes[] = {FEC_NONE, FEC_RS528, FEC_RS544_PLR, FEC_RS272_PLR};
    for (size_t i = 0; i < G_N_ELEMENTS(modes); i++)
        for (int step = 0; step < 90; step++) {
            double raw_ber = 1e-15 * pow(1.39, step);
            assert_residue(fec_residue_fast(modes[i], raw_ber),
                           fec_residue(fec_code(modes[i]), raw_ber, FEC_BURST_PROBABILITY), 0.02);
        }
}

TEST(retransmission_costs_nothing_until_a_cliff)
{
    const FecCode *code = fec_code(FEC_RS272_PLR);
    assert_near(fec_retransmission_efficiency(code, 4.1700e-07), 0.99997, 1e-5);
    assert_near(fec_retransmission_efficiency(code, 8.0219e-05), 0.995, 1e-3);
    assert_near(fec_retransmission_efficiency(code, 6.4310e-03), 0.712, 1e-3);
}

TEST(soak_times_match_the_vectors)
{
    assert_near(ber_soak_s(1e-12, 400), 7.49, 1e-3);
    assert_near(ber_soak_s(1e-15, 400), 124.8 * 60, 1e-3);
}

TEST(a_device_ratio_has_one_digit)
{
    assert_true(ber_decode(ber_encode(1e-5)) == 1e-5);
    assert_true(ber_decode(ber_encode(9.6e-6)) == 1e-5);
    assert_true(ber_decode(ber_encode(3.4e-13)) == 3e-13);
    assert_int_equal(ber_encode(0).magnitude, 255);
    assert_true(ber_decode(ber_encode(0)) == 0);
}

RUN_TESTS(cmocka_unit_test(tails_match_the_vectors),
          cmocka_unit_test(histogram_matches_the_vectors),
          cmocka_unit_test(newer_modes_are_known_and_share_the_limits_of_their_kind),
          cmocka_unit_test(bursts_flatten_the_tail_and_keep_the_mean),
          cmocka_unit_test(the_fast_form_follows_the_exact_one),
          cmocka_unit_test(retransmission_costs_nothing_until_a_cliff),
          cmocka_unit_test(soak_times_match_the_vectors),
          cmocka_unit_test(a_device_ratio_has_one_digit))
