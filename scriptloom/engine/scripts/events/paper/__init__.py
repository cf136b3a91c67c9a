"""The method of Wanzare, Zarcone, Thater and Pinkal (2017), for comparison."""
