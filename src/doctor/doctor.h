/* cupel doctor: checks the installation, and tries on the device what cupel assumes of it. */
#ifndef CUPEL_DOCTOR_DOCTOR_H
#define CUPEL_DOCTOR_DOCTOR_H

/* Takes the words after "doctor". Returns 0, 1 if it found a fault, or 2 for a bad command line. */
int doctor_main(int count, char **words);

#endif
