//! Event, occlusion and timestamp queries.

use std::assert_matches;

use relume::*;

use crate::rig::*;

#[test]
fn an_event_is_done_once_the_draws_before_it_are() {
    on_each_backend(|device| {
        let event = device.create_query(QueryType::Event).unwrap();
        draw_quad(device, &quad(WHOLE, 0.0, Color::RED));
        device.end_query(&event).unwrap();
        assert_eq!(device.query_data(&event, true).unwrap(), Some(QueryData::Done));
        assert_eq!(device.query_data(&event, false).unwrap(), Some(QueryData::Done));
    });
}

#[test]
fn occlusion_tells_hidden_draws_from_seen_ones_each_time_it_is_issued() {
    on_each_backend(|device| {
        let queries = [(); 2].map(|()| device.create_query(QueryType::Occlusion).unwrap());
        for depths in [[0.75, 0.25], [0.25, 0.75]] {
            device.clear(Clear { depth: Some(0.5), ..Clear::all(Color::BLACK) }).unwrap();
            for (query, depth) in queries.iter().zip(depths) {
                device.begin_query(query).unwrap();
                draw_quad(device, &quad(WHOLE, depth, Color::RED));
                device.end_query(query).unwrap();
            }
            for (query, depth) in queries.iter().zip(depths) {
                assert_eq!(device.query_data(query, true).unwrap(), Some(QueryData::AnyPassed(depth < 0.5)));
            }
        }
    });
}

#[test]
fn occlusion_spans_flushes_and_does_not_count_clears() {
    on_each_backend(|device| {
        let query = device.create_query(QueryType::Occlusion).unwrap();
        for first_depth in [0.25, 0.75] {
            device.clear(Clear { depth: Some(0.5), ..Clear::all(Color::BLACK) }).unwrap();
            device.begin_query(&query).unwrap();
            draw_quad(device, &quad(WHOLE, first_depth, Color::RED));
            device.flush().unwrap();
            device.clear_rects(Clear::target(Color::BLUE), &[Rect::new(0, 0, 1, 1)]).unwrap();
            draw_quad(device, &quad(WHOLE, 0.9, Color::RED));
            device.end_query(&query).unwrap();
            assert_eq!(device.query_data(&query, true).unwrap(), Some(QueryData::AnyPassed(first_depth < 0.5)));
        }
    });
}

#[test]
fn timestamps_grow_or_are_refused_as_the_caps_say() {
    on_each_backend(|device| {
        if !device.caps().timestamps {
            return assert!(device.create_query(QueryType::Timestamp).is_err());
        }
        let stamps = [(); 2].map(|()| {
            let query = device.create_query(QueryType::Timestamp).unwrap();
            draw_quad(device, &quad(WHOLE, 0.0, Color::RED));
            device.end_query(&query).unwrap();
            device.query_data(&query, true).unwrap()
        });
        assert!(
            matches!(stamps, [Some(QueryData::Nanoseconds(a)), Some(QueryData::Nanoseconds(b))] if a < b),
            "{stamps:?}"
        );
    });
}

#[test]
fn waiting_for_a_query_across_a_loss_does_not_hang() {
    on_each_backend(|device| {
        let query = device.create_query(QueryType::Occlusion).unwrap();
        device.begin_query(&query).unwrap();
        draw_quad(device, &quad(WHOLE, 0.0, Color::RED));
        device.end_query(&query).unwrap();
        device.destroy_gpu_device();
        assert_matches!(device.query_data(&query, true), Err(Error::DeviceLost));
    });
}
