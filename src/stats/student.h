/* Student's t distribution. */
#ifndef PD_STUDENT_H
#define PD_STUDENT_H

/* The chance of a value at least as far from 0 as `t`, in either direction. */
double pd_student_p(double t, double degrees);

/* The positive t for which pd_student_p is `p`. */
double pd_student_critical(double p, double degrees);

#endif
