// Arguments, then the result. Each line is both C and JavaScript, for tests/unit/output_quantity.c and figures.js.

// Counts are whole and grouped. Their fractions have three significant digits.
amount(0, COUNT, "0");
amount(7, COUNT, "7");
amount(999, COUNT, "999");
amount(1000, COUNT, "1,000");
amount(409402, COUNT, "409,402");
amount(-1234567, COUNT, "-1,234,567");
amount(9007199254740992, COUNT, "9,007,199,254,740,992");
amount(1.5, COUNT, "1.50");
amount(12.34, COUNT, "12.3");
amount(0.01234, COUNT, "0.0123");
amount(123.4, COUNT, "123");
amount(1e-12, COUNT, "0.000000000");
amount(UNKNOWN, COUNT, DASH);

// Rounding up to a power of ten adds no fourth digit.
amount(9.996, COUNT, "10.0");
amount(99.96, COUNT, "100");
amount(999.6, COUNT, "1,000");

// An exact half goes to the even digit. 1.005 is stored below its half, and 12.05 above.
amount(100.5, COUNT, "100");
amount(101.5, COUNT, "102");
amount(12.25, COUNT, "12.2");
amount(12.75, COUNT, "12.8");
amount(1.125, COUNT, "1.12");
amount(1.005, COUNT, "1.00");
amount(12.05, COUNT, "12.1");

// Times step by 1,000, but seconds start at a tenth.
amount(0, NANOSECONDS, "0 s");
amount(5, NANOSECONDS, "5 ns");
amount(999, NANOSECONDS, "999 ns");
amount(999.6, NANOSECONDS, "1.00 us");
amount(1000, NANOSECONDS, "1.00 us");
amount(45600, NANOSECONDS, "45.6 us");
amount(999600, NANOSECONDS, "1.00 ms");
amount(99900000, NANOSECONDS, "99.9 ms");
amount(99960000, NANOSECONDS, "0.100 s");
amount(462000000, NANOSECONDS, "0.462 s");
amount(1190000000, NANOSECONDS, "1.19 s");
amount(3.6e12, NANOSECONDS, "3,600 s");

// Bytes step by 1,024.
amount(0, BYTES, "0 B");
amount(1023, BYTES, "1,023 B");
amount(1024, BYTES, "1.00 KiB");
amount(1536, BYTES, "1.50 KiB");
amount(1048575, BYTES, "1.00 MiB");
amount(5368709120, BYTES, "5.00 GiB");
amount(2251799813685248, BYTES, "2,048 TiB");

change(0, COUNT, "0");
change(1200, COUNT, "+1,200");
change(-34600000, NANOSECONDS, "-34.6 ms");
change(2048, BYTES, "+2.00 KiB");
change(UNKNOWN, BYTES, DASH);

// Both ends take the unit and decimals of the larger.
interval(690000000, 1860000000, NANOSECONDS, "+0.69 to +1.86 s");
interval(-2500000, 40000, NANOSECONDS, "-2.50 to +0.04 ms");
interval(0, 1500, COUNT, "0 to +1,500");
interval(-59.84, -9.21, COUNT, "-59.8 to -9.2");
interval(512, 3072, BYTES, "+0.50 to +3.00 KiB");

// The part and the whole.
share(1, 8, "12.5%");
share(0, 8, "0.0%");
share(2, 3, "66.7%");
share(1, 16, "6.2%");
share(-1, 4, "-25.0%");
share(25, 2, "1,250.0%");
share(1, 0, DASH);
share(UNKNOWN, 8, DASH);

// The base and the head. Three decimals below 2%, one below 100%, and then none.
percent_change(100, 100, "0%");
percent_change(100000, 101188, "+1.188%");
percent_change(100, 102, "+2.0%");
percent_change(3, 2, "-33.3%");
percent_change(100, 0, "-100%");
percent_change(2, 50, "+2,400%");
percent_change(-200, -100, "+50.0%");

// The base and the head. Whole numbers differ exactly, and fractions only by more than 1e-11 of the base.
difference(3, 10, 7);
difference(10, 2.5, -7.5);
difference(1e15, 1000000000000001, 1);
difference(0.1 + 0.2, 0.3, 0);
difference(-0.1 - 0.2, -0.3, 0);
difference(1e12, 1000000000000.5, 0);
difference(1e10, 10000000000.5, 0.5);
difference(0, 1e-20, 1e-20);
difference(UNKNOWN, 1, UNKNOWN);
difference(1, UNKNOWN, UNKNOWN);

// The error of subtracting is dropped, or a half would round one way in the terminal and another on the page.
difference(0.1, 0.3, 0.2);
difference(26.7, 128.2, 101.5);
